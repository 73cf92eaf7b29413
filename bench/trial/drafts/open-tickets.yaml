name: open-tickets
nodes:
  Hook: { webhook: { httpMethod: POST, path: open-tickets, responseMode: responseNode } }
  Fetch: { httpRequest: { url: "http://api.test/tickets" }, alwaysOutputData: true }
  Keep:
    {
      filter:
        { conditions: ["{{ $json.state }} == open", "{{ $json.team }} == {{ $('Hook').first().json.body.team }}"] },
      alwaysOutputData: true,
    }
  Ids: { aggregate: { fieldsToAggregate: [{ fieldToAggregate: id, renameField: true, outputFieldName: ids }] } }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { count: "{{ $json.ids.length }}", ids: "{{ $json.ids }}" },
          options: { responseCode: 200 },
        },
    }
links: Hook -> Fetch -> Keep -> Ids -> Reply
