name: all-pages
nodes:
  Hook: { webhook: { httpMethod: POST, path: all-pages, responseMode: responseNode } }
  Pages:
    {
      httpRequest:
        {
          url: "http://api.test/rows",
          options:
            {
              pagination:
                {
                  parameters: [{ name: page, value: "{{ $pageCount + 1 }}" }],
                  paginationCompleteWhen: other,
                  completeExpression: "{{ !$response.body.more }}",
                },
            },
        },
    }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { rows: "{{ $input.all().reduce((n, i) => n + i.json.rows.length, 0) }}" },
          options: { responseCode: 200 },
        },
    }
links: Hook -> Pages -> Reply
