name: greet
nodes:
  Hook: { webhook: { httpMethod: POST, path: greet, responseMode: responseNode } }
  Named: { if: { conditions: "{{ String($json.body.name ?? '').trim() }} notEmpty" } }
  Hello:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { greeting: "Hello, {{ $json.body.name }}!" },
          options: { responseCode: 200 },
        },
    }
  Bad:
    {
      respondToWebhook:
        { respondWith: json, responseBody: { error: name is required }, options: { responseCode: 400 } },
    }
links: |
  Hook -> Named.true -> Hello
  Named.false -> Bad
