name: sales-by-region
nodes:
  Hook:
    webhook: { httpMethod: POST, path: sales-by-region, responseMode: lastNode, responseData: allEntries }
  Sales:
    splitOut: { fieldToSplitOut: body.sales }
  Sum:
    summarize: { fieldsToSummarize: [{ aggregation: sum, field: amount }], fieldsToSplitBy: region }
  By region:
    sort: { sortFieldsUi: [{ fieldName: region }] }
  Pick:
    set: { assignments: { region: "{{ $json.region }}", total (number): "{{ $json.sum_amount }}" } }
links: Hook -> Sales -> Sum -> By region -> Pick
