name: big-order
nodes:
  Hook:
    webhook: { httpMethod: POST, path: big-order, responseMode: lastNode }
  Big:
    if: { conditions: "{{ Number($json.body.total) }} > 100" }
  Alert:
    httpRequest:
      method: POST
      url: http://api.test/alerts
      sendBody: true
      specifyBody: json
      jsonBody: { order: "{{ $json.body.id }}" }
  Alerted:
    set: { assignments: { alerted: true } }
  Quiet:
    set: { assignments: { alerted: false } }
links: |
  Hook -> Big.true -> Alert -> Alerted
  Big.false -> Quiet
