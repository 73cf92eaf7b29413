name: price-basket
nodes:
  Hook: { webhook: { httpMethod: POST, path: price-basket, responseMode: responseNode } }
  Any: { if: { conditions: "{{ ($json.body.lines ?? []).length }} > 0" } }
  Split: { splitOut: { fieldToSplitOut: body.lines } }
  Price: { httpRequest: { url: "http://api.test/prices/{{ encodeURIComponent($json.sku) }}" } }
  Line: { set: { assignments: { "cost (number)": "{{ $json.price * $('Split').item.json.qty }}" } } }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { total: "{{ $input.all().reduce((s, i) => s + i.json.cost, 0) }}" },
          options: { responseCode: 200 },
        },
    }
  Zero: { respondToWebhook: { respondWith: json, responseBody: { total: 0 }, options: { responseCode: 200 } } }
links: |
  Hook -> Any.true -> Split -> Price -> Line -> Reply
  Any.false -> Zero
