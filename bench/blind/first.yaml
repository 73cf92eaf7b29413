# Model-written and model-labelled. The writer of the workflows sees only `text`.
# A key of `outputs` or `sent` is a pattern for `type:operation`, or an HTTP request. Each call in `sent` lists texts that it must hold.
- id: refund-window
  text: 'A POST webhook gets {orderedAt, requestedAt} as ISO dates. Answer {"refundable": true} when the request is at most 30 days after the order, else {"refundable": false}.'
  cases:
    - { input: { body: { orderedAt: "2026-01-01", requestedAt: "2026-01-31" } }, body: { refundable: true } }
    - { input: { body: { orderedAt: "2026-01-01", requestedAt: "2026-02-01" } }, body: { refundable: false } }
- id: top-scores
  text: 'A POST webhook gets {players: [{name, score}]}. Answer {"top": [the names of the three best, best first]}. With no players, answer {"top": []}.'
  cases:
    - {
        input:
          {
            body:
              {
                players: [{ name: a, score: 5 }, { name: b, score: 50 }, { name: c, score: 9 }, { name: d, score: 10 }],
              },
          },
        body: { top: [b, d, c] },
      }
    - { input: { body: { players: [] } }, body: { top: [] } }
- id: lookup-404
  text: 'A GET webhook takes ?id=. Fetch https://api.test/products/<id> and answer {"name": <its name>}. If that API says 404, answer 404 with {"error": "unknown product"}.'
  cases:
    - { input: { query: { id: "7" } }, outputs: { GET /products/7: { name: Lamp } }, body: { name: Lamp } }
    - {
        input: { query: { id: "8" } },
        outputs: { GET /products/8: { $status: 404 } },
        status: 404,
        body: { error: unknown product },
      }
- id: header-key
  text: 'A POST webhook must carry the header x-team with the value blue. If it does, answer {"ok": true}; otherwise answer 403 with {"ok": false}.'
  cases:
    - { input: { headers: { x-team: blue }, body: {} }, body: { ok: true } }
    - { input: { body: {} }, status: 403, body: { ok: false } }
- id: fan-out
  text: 'A POST webhook gets {emails: [...]}. POST {"email": <lower-cased address>} to https://api.test/invites once for each distinct address, ignoring letter case, then answer {"invited": <how many>}.'
  cases:
    - {
        input: { body: { emails: [A@x.io, a@x.io, b@x.io] } },
        body: { invited: 2 },
        sent: { httpRequest: [[a@x.io], [b@x.io]] },
      }
- id: region-totals
  text: "A POST webhook gets {sales: [{region, amount}]}. Answer with one object that maps each region to its total."
  cases:
    - {
        input: { body: { sales: [{ region: n, amount: 2 }, { region: s, amount: 3 }, { region: n, amount: 4 }] } },
        body: { n: 6, s: 3 },
      }
- id: join-apis
  text: "On a GET webhook, fetch https://api.test/users ([{id, name}]) and https://api.test/orders ([{userId, total}]), each once. Answer with a JSON list of {name, total}, one for each order, in the order of the orders."
  cases:
    - input: {}
      outputs:
        {
          GET /users: [{ id: 1, name: Al }, { id: 2, name: Bo }],
          GET /orders: [{ userId: 2, total: 5 }, { userId: 1, total: 7 }],
        }
      body: [{ name: Bo, total: 5 }, { name: Al, total: 7 }]
      sent: { httpRequest: [[/users], [/orders]] }
- id: plan-route
  text: 'A POST webhook gets {plan}. For free answer {"limit": 10}, for pro {"limit": 1000}, and for anything else 422 with {"error": "unknown plan"}.'
  cases:
    - { input: { body: { plan: pro } }, body: { limit: 1000 } }
    - { input: { body: { plan: gold } }, status: 422, body: { error: unknown plan } }
- id: health-poll
  text: 'Every ten minutes GET https://api.test/health. If the call fails or its JSON has a status other than "up", POST {"alert": "down"} to https://api.test/pager.'
  cases:
    - { outputs: { GET /health: { status: up } }, sent: { httpRequest: [[/health]] } }
    - { outputs: { GET /health: { $status: 503 } }, sent: { httpRequest: [[/health], [/pager, down]] } }
    - { outputs: { GET /health: { status: degraded } }, sent: { httpRequest: [[/health], [/pager, down]] } }
- id: xml-order
  text: 'A POST webhook gets {xml} where xml is like <order><id>5</id><city>Oslo</city></order>. Answer {"id": <the id as a number>, "city": <the city>}.'
  cases:
    - { input: { body: { xml: "<order><id>12</id><city>Rome</city></order>" } }, body: { id: 12, city: Rome } }
- id: batches
  text: 'A POST webhook gets {ids: [...]}. Send them to https://api.test/bulk in POSTs of {"ids": [at most two ids]}, in order, then answer {"done": true}.'
  cases:
    - { input: { body: { ids: [11, 22, 33] } }, body: { done: true }, sent: { httpRequest: [["[11,22]"], ["[33]"]] } }
- id: page-heading
  text: 'A POST webhook gets {url}. Fetch that page and answer {"heading": <the text of its h1>}.'
  cases:
    - {
        input: { body: { url: "https://site.test/a" } },
        outputs: { GET /a: "<html><body><h1>Big news</h1></body></html>" },
        body: { heading: Big news },
      }
- id: signup-slack
  text: 'A POST webhook gets {name, plan}. Only for the enterprise plan, post "New enterprise signup: <name>" to the Slack channel #sales. Always answer {"received": true}.'
  cases:
    - {
        input: { body: { name: Acme, plan: enterprise } },
        body: { received: true },
        sent: { slack: [["New enterprise signup: Acme", sales]] },
      }
    - { input: { body: { name: Tiny, plan: free } }, body: { received: true }, sent: { slack: [] } }
- id: form-sheet
  text: 'Make an n8n form with the fields Name and Email. Append each answer to the sheet Leads of the Google spreadsheet with id abc123, in the columns name and email, then send a Gmail message to that address with the subject "Thanks, <Name>".'
  cases:
    - input: { Name: Ida, Email: ida@x.io }
      outputs: { googleSheets: { row_number: 2, name: Ida, email: ida@x.io } }
      sent:
        {
          "googleSheets:append": [[abc123, Leads, '"name":"Ida"', '"email":"ida@x.io"']],
          gmail: [[ida@x.io, "Thanks, Ida"]],
        }
- id: overdue-mail
  text: 'Each day at 7, select the invoices with paid = false from the Postgres table invoices (columns email, amount), and send each one a Gmail message with the subject "Reminder: <amount> due".'
  cases:
    - {
        outputs: { postgres: [{ email: a@x.io, amount: 10 }, { email: b@x.io, amount: 25 }] },
        sent: { postgres: [[invoices, paid]], gmail: [[a@x.io, "Reminder: 10 due"], [b@x.io, "Reminder: 25 due"]] },
      }
    - { outputs: { postgres: [] }, sent: { gmail: [] } }
- id: user-by-email
  text: 'A POST webhook gets {email}. Look it up in the Postgres table users. Answer {"id": <its id>}, or 404 with {"error": "not found"}.'
  cases:
    - {
        input: { body: { email: "o'hara@x.io" } },
        outputs: { postgres: [{ id: 4, email: "o'hara@x.io" }] },
        body: { id: 4 },
        sent: { postgres: [[users, "o'hara@x.io"]] },
      }
    - { input: { body: { email: no@x.io } }, outputs: { postgres: [] }, status: 404, body: { error: not found } }
- id: mail-to-slack
  text: 'When a Gmail message arrives whose subject contains "urgent" in any letter case, post "<sender>: <subject>" to the Slack channel #ops.'
  cases:
    - {
        input: { id: m1, snippet: help, From: kim@x.io, Subject: URGENT outage },
        sent: { slack: [["kim@x.io: URGENT outage", ops]] },
      }
    - { input: { id: m2, snippet: hi, From: kim@x.io, Subject: Lunch }, sent: { slack: [] } }
- id: sheet-digest
  text: 'Every Monday at 9, read the sheet Tasks of the Google spreadsheet with id abc123 (columns title, status). Post one Slack message to #team: "Open tasks: <the titles with status open, joined by a comma and a space>".'
  cases:
    - outputs:
        {
          googleSheets:
            [
              { row_number: 2, title: A, status: open },
              { row_number: 3, title: B, status: done },
              { row_number: 4, title: C, status: open },
            ],
        }
      sent: { slack: [["Open tasks: A, C"]] }
- id: agent-answer
  text: 'A POST webhook gets {question}. Have an AI agent with an OpenAI model and a calculator answer it, and reply {"answer": <its answer>}.'
  cases:
    - {
        input: { body: { question: What is 6 times 7? } },
        outputs: { agent: { output: 'It is "42".' } },
        body: { answer: 'It is "42".' },
        sent: { agent: [[What is 6 times 7?]] },
      }
- id: triage-agent
  text: 'A POST webhook gets {text}. An AI agent with an Anthropic model and a structured output parser gives {priority: "high" or "low"}. For high, post the text to the Slack channel #support. Answer {"priority": <it>}.'
  cases:
    - {
        input: { body: { text: Site is down } },
        outputs: { agent: { output: { priority: high } } },
        body: { priority: high },
        sent: { slack: [[Site is down]] },
      }
    - {
        input: { body: { text: Typo } },
        outputs: { agent: { output: { priority: low } } },
        body: { priority: low },
        sent: { slack: [] },
      }
- id: sheet-upsert
  text: 'A POST webhook gets {sku, stock}. In the sheet Stock of the Google spreadsheet with id abc123, update the row with that sku or add one, then answer {"saved": <the sku>}.'
  cases:
    - {
        input: { body: { sku: T-1, stock: 4 } },
        outputs: { googleSheets: { sku: T-1, stock: 4 } },
        body: { saved: T-1 },
        sent: { "googleSheets:appendOrUpdate": [[T-1, Stock, '["sku"]']] },
      }
- id: telegram-echo
  text: 'When a Telegram message arrives that starts with /ping, reply "pong" in the same chat. Ignore other messages.'
  cases:
    - { input: { message: { message_id: 1, text: /ping now, chat: { id: 991 } } }, sent: { telegram: [["991", pong]] } }
    - { input: { message: { message_id: 2, text: hello, chat: { id: 991 } } }, sent: { telegram: [] } }
- id: insert-lines
  text: 'A POST webhook gets {orderId, lines: [{sku, qty}]}. Insert one row for each line into the Postgres table order_lines (order_id, sku, qty). Then post a single Slack message to #orders: "Order <orderId> saved".'
  cases:
    - input: { body: { orderId: 77, lines: [{ sku: AA, qty: 1 }, { sku: BB, qty: 2 }] } }
      sent: { postgres: [[order_lines, AA, "77"], [order_lines, BB, "77"]], slack: [[Order 77 saved]] }
- id: error-mail
  text: 'When any workflow fails, send a Gmail message to ops@x.io with the subject "Failed: <workflow name>" and the error message as its text.'
  cases:
    - input: { execution: { id: "1", error: { message: Boom here } }, workflow: { id: "2", name: Billing } }
      sent: { gmail: [[ops@x.io, "Failed: Billing", Boom here]] }
