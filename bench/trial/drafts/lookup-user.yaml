name: lookup-user
nodes:
  Hook: { webhook: { httpMethod: POST, path: lookup-user, responseMode: responseNode } }
  Fetch:
    {
      httpRequest:
        {
          url: "http://api.test/users/{{ encodeURIComponent($json.body.id) }}",
          options: { response: { neverError: true, fullResponse: true } },
        },
    }
  Status:
    switch:
      rules:
        - { conditions: "{{ $json.statusCode }} == 404", renameOutput: true, outputKey: missing }
        - { conditions: "{{ $json.statusCode }} < 300", renameOutput: true, outputKey: found }
      options: { fallbackOutput: extra }
  Found:
    {
      respondToWebhook:
        { respondWith: json, responseBody: { name: "{{ $json.body.name }}" }, options: { responseCode: 200 } },
    }
  Missing:
    { respondToWebhook: { respondWith: json, responseBody: { error: no such user }, options: { responseCode: 404 } } }
  Failed:
    { respondToWebhook: { respondWith: json, responseBody: { error: upstream error }, options: { responseCode: 502 } } }
links: |
  Hook -> Fetch -> Status
  Status.missing -> Missing
  Status.found -> Found
  Status.fallback -> Failed
