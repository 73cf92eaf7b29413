name: Find a row in a database
description: A webhook looks a customer up in Postgres by email and responds with the row, or with 404 when there is none.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: customer, responseMode: responseNode }
  Find:
    postgres:
      operation: executeQuery
      query: SELECT id, name FROM customers WHERE email = $1
      options: { queryReplacement: "{{ [$json.body.email] }}" }
    alwaysOutputData: true
  Exists:
    if: { conditions: "{{ $json.id }} exists" }
  Answer: respondToWebhook
  Missing:
    respondToWebhook: { respondWith: noData, options: { responseCode: 404 } }
links: |
  Hook -> Find -> Exists.true -> Answer
  Exists.false -> Missing
