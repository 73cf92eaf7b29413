name: price-basket
nodes:
  Hook:
    webhook: { httpMethod: POST, path: price-basket, responseMode: lastNode }
  Lines:
    splitOut: { fieldToSplitOut: body.lines }
  Price:
    httpRequest: { url: "http://api.test/prices/{{ $json.sku }}" }
  Cost:
    set: { assignments: { cost (number): "{{ $json.price * $('Lines').item.json.qty }}" } }
  Sum:
    summarize: { fieldsToSummarize: [{ aggregation: sum, field: cost }] }
  Total:
    set: { assignments: { total (number): "{{ $json.sum_cost }}" } }
links: Hook -> Lines -> Price -> Cost -> Sum -> Total
