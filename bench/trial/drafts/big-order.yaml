name: big-order
nodes:
  Hook: { webhook: { httpMethod: POST, path: big-order, responseMode: responseNode } }
  Big: { if: { conditions: "{{ Number($json.body.total) }} > 100" } }
  Alert:
    {
      httpRequest:
        {
          method: POST,
          url: "http://api.test/alerts",
          sendBody: true,
          specifyBody: json,
          jsonBody: { order: "{{ $json.body.id }}" },
        },
    }
  Alerted: { respondToWebhook: { respondWith: json, responseBody: { alerted: true }, options: { responseCode: 200 } } }
  Quiet: { respondToWebhook: { respondWith: json, responseBody: { alerted: false }, options: { responseCode: 200 } } }
links: |
  Hook -> Big.true -> Alert -> Alerted
  Big.false -> Quiet
