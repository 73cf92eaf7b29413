# Model-written and model-labelled. The writer of the workflows sees only `text`.
# A key of `outputs` or `sent` is a pattern for `type:operation`, or an HTTP request. Each call in `sent` lists texts that it must hold.
- id: cart-total
  text: 'A POST webhook gets {items: [{price, qty}], coupon}. Answer {"total": <the sum of price times qty>}, less 10% when coupon is SAVE10.'
  cases:
    - {
        input: { body: { items: [{ price: 10, qty: 3 }, { price: 35, qty: 2 }], coupon: SAVE10 } },
        body: { total: 90 },
      }
    - { input: { body: { items: [{ price: 4, qty: 2 }] } }, body: { total: 8 } }
- id: weekday
  text: 'A GET webhook takes ?date=yyyy-mm-dd. Answer {"weekday": <its English name>, "weekend": <true or false>}, or 400 with {"error": "bad date"} when it is no date.'
  cases:
    - { input: { query: { date: "2026-08-01" } }, body: { weekday: Saturday, weekend: true } }
    - { input: { query: { date: soon } }, status: 400, body: { error: bad date } }
- id: backup-api
  text: 'A GET webhook fetches https://api.test/rate and answers {"rate": <its rate>}. If that call fails, it uses https://api.test/backup-rate in the same way.'
  cases:
    - { outputs: { GET /rate: { rate: 1.5 } }, body: { rate: 1.5 }, sent: { httpRequest: [[/rate]] } }
    - { outputs: { GET /rate: { $status: 500 }, GET /backup-rate: { rate: 1.4 } }, body: { rate: 1.4 } }
- id: missing-fields
  text: 'A POST webhook needs the fields name, email and phone. Answer 400 with {"missing": [those that are absent or empty, in that order]}, or 201 with {"ok": true} when all are there.'
  cases:
    - { input: { body: { email: a@x.io, phone: "" } }, status: 400, body: { missing: [name, phone] } }
    - { input: { body: { name: A, email: a@x.io, phone: "1" } }, status: 201, body: { ok: true } }
- id: close-stale
  text: 'Every night at 2, GET https://api.test/tickets ([{id, idleDays}]) and send PATCH https://api.test/tickets/<id> with {"state": "closed"} for each one that has been idle for more than 14 days.'
  cases:
    - outputs: { GET /tickets: [{ id: 1, idleDays: 20 }, { id: 2, idleDays: 14 }, { id: 3, idleDays: 15 }] }
      sent: { httpRequest: [[GET], [PATCH, /tickets/1, closed], [PATCH, /tickets/3, closed]] }
- id: new-members
  text: 'A POST webhook gets {before: [names], after: [names]}. Answer {"joined": [in after only], "left": [in before only]}.'
  cases:
    - { input: { body: { before: [a, b], after: [b, c, d] } }, body: { joined: [c, d], left: [a] } }
- id: sign-text
  text: 'A POST webhook gets {text}. Answer {"md5": <the MD5 of the text in hex>, "length": <its length>}.'
  cases:
    - { input: { body: { text: abc } }, body: { md5: 900150983cd24fb0d6963f7d28e17f72, length: 3 } }
- id: two-steps
  text: 'A POST webhook gets {name, note}. POST {"name": name} to https://api.test/customers, which gives {id}. Then POST {"text": note} to https://api.test/customers/<id>/notes, and answer {"customerId": <id>}.'
  cases:
    - input: { body: { name: Eve, note: 'Says "hi"' } }
      outputs: { POST /customers: { id: 31 }, POST /customers/31/notes: { id: 900 } }
      body: { customerId: 31 }
      sent: { httpRequest: [['"name":"Eve"'], [/customers/31/notes, 'Says \"hi\"']] }
- id: average-rating
  text: 'A GET webhook takes ?product=. Fetch https://api.test/reviews?product=<it> ([{stars}]) and answer {"count": n, "average": <the mean>}. With no reviews, answer {"count": 0, "average": null}.'
  cases:
    - {
        input: { query: { product: p1 } },
        outputs: { GET /reviews?product=p1: [{ stars: 4 }, { stars: 5 }] },
        body: { count: 2, average: 4.5 },
      }
    - { input: { query: { product: p2 } }, outputs: { GET /reviews?product=p2: [] }, body: { count: 0, average: null } }
- id: markdown-page
  text: 'A POST webhook gets {markdown}. Answer {"html": <it as HTML>}.'
  cases:
    - { input: { body: { markdown: "**hi**" } }, body: { html: <p><strong>hi</strong></p> } }
- id: event-router
  text: 'A POST webhook gets {type, id}. For created, POST {"id": id} to https://api.test/index. For deleted, send DELETE https://api.test/index/<id>. Do nothing for other types. Always answer 202 with {"accepted": true}.'
  cases:
    - {
        input: { body: { type: deleted, id: 5 } },
        status: 202,
        body: { accepted: true },
        sent: { httpRequest: [[DELETE, /index/5]] },
      }
    - {
        input: { body: { type: created, id: 6 } },
        status: 202,
        body: { accepted: true },
        sent: { httpRequest: [[POST, '"id":6']] },
      }
    - { input: { body: { type: viewed, id: 5 } }, status: 202, body: { accepted: true }, sent: { httpRequest: [] } }
- id: enrich-each
  text: 'A POST webhook gets {skus: [...]}. For each, GET https://api.test/stock/<sku>, which gives {left}. Answer {"soldOut": [the skus with none left]}.'
  cases:
    - input: { body: { skus: [a, b, c] } }
      outputs: { GET /stock/a: { left: 0 }, GET /stock/b: { left: 3 }, GET /stock/c: { left: 0 } }
      body: { soldOut: [a, c] }
    - { input: { body: { skus: [b] } }, outputs: { GET /stock/b: { left: 3 } }, body: { soldOut: [] } }
- id: nps-alert
  text: 'A POST webhook gets {email, score, comment}. Append all three to the sheet NPS of the Google spreadsheet with id abc123, in columns of those names. When the score is 6 or less, also post "Detractor <email>: <comment>" to the Slack channel #cx.'
  cases:
    - input: { body: { email: z@x.io, score: 3, comment: Too slow } }
      outputs: { googleSheets: { email: z@x.io, score: 3, comment: Too slow } }
      sent: { "googleSheets:append": [[NPS, z@x.io, Too slow]], slack: [["Detractor z@x.io: Too slow", cx]] }
    - input: { body: { email: y@x.io, score: 9, comment: Great } }
      outputs: { googleSheets: { email: y@x.io, score: 9, comment: Great } }
      sent: { "googleSheets:append": [[y@x.io]], slack: [] }
- id: revenue-mail
  text: 'On the first of each month at 6, run SELECT product, revenue FROM monthly_revenue on Postgres. Send one Gmail message to cfo@x.io with the subject "Revenue: <the sum of revenue>" and a line "<product>: <revenue>" for each row.'
  cases:
    - outputs: { postgres: [{ product: Tea, revenue: 120 }, { product: Jam, revenue: 30 }] }
      sent: { gmail: [[cfo@x.io, "Revenue: 150", "Tea: 120", "Jam: 30"]] }
- id: welcome-rows
  text: "Every hour, read the sheet People of the Google spreadsheet with id abc123 (columns email, welcomed). Send a Gmail message with the subject Welcome to each person whose welcomed is not yes, then set welcomed to yes in their row, matching by email."
  cases:
    - outputs:
        {
          "googleSheets:read":
            [{ row_number: 2, email: a@x.io, welcomed: "yes" }, { row_number: 3, email: b@x.io, welcomed: "" }],
          gmail: { id: m9, threadId: t9 },
        }
      sent: { gmail: [[b@x.io, Welcome]], "googleSheets:(update|appendOrUpdate)": [[b@x.io, '"welcomed":"yes"']] }
- id: cancel-plan
  text: 'A POST webhook gets {userId, reason}. In Postgres, set status to cancelled and cancel_reason to the reason in the row of subscriptions with that user_id. Answer {"cancelled": <userId>}.'
  cases:
    - input: { body: { userId: 58, reason: "It's dear, and slow" } }
      outputs: { postgres: { success: true } }
      body: { cancelled: 58 }
      sent: { postgres: [[subscriptions, cancelled, "It's dear, and slow", "58"]] }
- id: mail-summary
  text: 'When a Gmail message arrives, have an AI agent with an OpenAI model sum up its snippet in one line, and post "<subject> - <summary>" to the Slack channel #inbox.'
  cases:
    - input: { id: m1, snippet: The delivery moves to Friday, From: kim@x.io, Subject: Delivery }
      outputs: { agent: { output: Moved to Friday } }
      sent: { agent: [[The delivery moves to Friday]], slack: [[Delivery - Moved to Friday, inbox]] }
- id: memory-agent
  text: 'A POST webhook gets {userId, message}. An AI agent with an Anthropic model answers the message, and remembers each user''s conversation apart. Reply {"userId": <userId>, "reply": <its answer>}.'
  cases:
    - {
        input: { body: { userId: u7, message: Hello again } },
        outputs: { agent: { output: Welcome back } },
        body: { userId: u7, reply: Welcome back },
        sent: { agent: [[Hello again]] },
      }
- id: extract-lead
  text: "A POST webhook gets {text}. An AI agent with an OpenAI model and a structured output parser finds {company, budget} in it. Insert those into the Postgres table leads, and answer with them."
  cases:
    - input: { body: { text: Acme can spend 5000 } }
      outputs: { agent: { output: { company: Acme, budget: 5000 } }, postgres: { id: 1, company: Acme, budget: 5000 } }
      body: { company: Acme, budget: 5000 }
      sent: { postgres: [[leads, Acme, "5000"]] }
- id: price-lookup
  text: 'A GET webhook takes ?sku=. Find it in the sheet Prices of the Google spreadsheet with id abc123 (columns sku, price). Answer {"price": <it>}, or 404 with {"error": "no such sku"}.'
  cases:
    - {
        input: { query: { sku: K9 } },
        outputs: { googleSheets: [{ row_number: 5, sku: K9, price: 12 }] },
        body: { price: 12 },
      }
    - { input: { query: { sku: Z0 } }, outputs: { googleSheets: [] }, status: 404, body: { error: no such sku } }
- id: slack-thread
  text: "A POST webhook gets {title, details}. Post the title to the Slack channel #incidents, then post the details as a reply in that message's thread."
  cases:
    - input: { body: { title: DB down, details: Since noon } }
      outputs:
        {
          slack:
            { ok: true, channel: C1, message_timestamp: "1700000000.123456", message: { ts: "1700000000.123456" } },
        }
      sent: { slack: [[DB down], [Since noon, "1700000000.123456"]] }
- id: mail-fallback
  text: 'A POST webhook gets {text}. Post it to the Slack channel #alerts. Only if that fails, send it by Gmail to oncall@x.io with the subject "Slack failed".'
  cases:
    - { input: { body: { text: Disk full } }, sent: { slack: [[Disk full]], gmail: [] } }
    - {
        input: { body: { text: Disk full } },
        outputs: { slack: { $error: not_in_channel } },
        sent: { gmail: [[oncall@x.io, Slack failed, Disk full]] },
      }
- id: github-issue
  text: 'Make an n8n form with the fields Title and Severity, a choice of low or high. Create an issue with that title in the GitHub repository acme/shop. For high, also post "High: <Title>" to the Slack channel #dev.'
  cases:
    - input: { Title: Cart breaks, Severity: high }
      outputs: { github: { number: 12, title: Cart breaks } }
      sent: { github: [[acme, shop, Cart breaks]], slack: [["High: Cart breaks"]] }
    - {
        input: { Title: Typo, Severity: low },
        outputs: { github: { number: 13, title: Typo } },
        sent: { github: [[Typo]], slack: [] },
      }
- id: quiet-day
  text: 'Each evening at 18, run SELECT id FROM signups_today on Postgres. Post one Slack message to #growth: "<n> signups today", also when there are none.'
  cases:
    - { outputs: { postgres: [{ id: 1 }, { id: 2 }] }, sent: { slack: [[2 signups today]] } }
    - { outputs: { postgres: [] }, sent: { slack: [[0 signups today]] } }
