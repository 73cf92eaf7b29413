name: Greet
nodes:
  Hook:
    webhook: { httpMethod: POST, path: flowjig-demo, responseMode: responseNode }
  Named:
    if: { conditions: "{{ Boolean($json.body.name?.trim()) }}" }
  Greet:
    respondToWebhook:
      respondWith: json
      responseBody: { greeting: "Hello, {{ $json.body.name }}!" }
  Refuse:
    respondToWebhook:
      respondWith: json
      responseBody: { error: name is required }
      options: { responseCode: 400 }
links: |
  Hook -> Named.true -> Greet
  Named.false -> Refuse
