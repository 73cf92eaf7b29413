name: lookup-user
nodes:
  Hook:
    webhook: { httpMethod: POST, path: lookup-user, responseMode: responseNode }
  User:
    httpRequest: { url: "http://api.test/users/{{ $json.body.id }}" }
  Found:
    respondToWebhook: { respondWith: json, responseBody: { name: "{{ $json.name }}" } }
  Missing:
    respondToWebhook:
      respondWith: json
      responseBody: { error: no such user }
      options: { responseCode: "{{ $json.error.status }}" }
links: |
  Hook -> User -> Found
  User.error -> Missing
