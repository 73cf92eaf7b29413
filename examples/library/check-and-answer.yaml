name: Check a request and answer it
description: Take a POST with an email, answer 400 with an error if it is missing or invalid, and else answer with JSON.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: subscribe, responseMode: responseNode }
  Valid:
    if: { conditions: "{{ String($json.body.email ?? '').trim().isEmail() }}" }
  Accept:
    respondToWebhook: { respondWith: json, responseBody: { email: "{{ $json.body.email.trim().toLowerCase() }}" } }
  Refuse:
    respondToWebhook: { respondWith: json, responseBody: { error: email is required }, options: { responseCode: 400 } }
links: |
  Hook -> Valid.true -> Accept
  Valid.false -> Refuse
