name: sales-by-region
nodes:
  Hook: { webhook: { httpMethod: POST, path: sales-by-region, responseMode: responseNode } }
  Any: { if: { conditions: "{{ ($json.body.sales ?? []).length }} > 0" } }
  Split: { splitOut: { fieldToSplitOut: body.sales } }
  Sum: { summarize: { fieldsToSummarize: [{ aggregation: sum, field: amount }], fieldsToSplitBy: region } }
  Shape: { set: { assignments: { region: "{{ $json.region }}", "total (number)": "{{ $json.sum_amount }}" } } }
  Sort: { sort: { sortFieldsUi: [{ fieldName: region }] } }
  Reply: { respondToWebhook: { respondWith: allIncomingItems } }
  Empty: { respondToWebhook: { respondWith: json, responseBody: [], options: { responseCode: 200 } } }
links: |
  Hook -> Any.true -> Split -> Sum -> Shape -> Sort -> Reply
  Any.false -> Empty
