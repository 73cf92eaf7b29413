name: all-pages
nodes:
  Hook:
    webhook: { httpMethod: POST, path: all-pages, responseMode: lastNode }
  Pages:
    httpRequest:
      url: http://api.test/rows
      options:
        pagination:
          parameters: [{ type: qs, name: page, value: "{{ $pageCount + 1 }}" }]
          paginationCompleteWhen: other
          completeExpression: "{{ !$response.body.more }}"
  Count:
    set: { assignments: { rows (number): "{{ $('Pages').all().flatMap((page) => page.json.rows).length }}" } }
    executeOnce: true
links: Hook -> Pages -> Count
