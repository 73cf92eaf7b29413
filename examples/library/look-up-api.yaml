name: Look up a record in an API
description: Take an id, fetch that record from an HTTP API and answer with some of its fields, or with 404 if it is not found.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: product, responseMode: responseNode }
  Fetch:
    httpRequest: { url: "https://api.example.com/products/{{ encodeURIComponent($json.body.id) }}" }
  Found:
    respondToWebhook: { respondWith: json, responseBody: { title: "{{ $json.title }}" } }
  Failed:
    respondToWebhook:
      respondWith: json
      responseBody: { error: not available }
      options: { responseCode: "{{ $json.error.status === 404 ? 404 : 502 }}" }
links: |
  Hook -> Fetch -> Found
  Fetch.error -> Failed
