name: route-event
nodes:
  Hook:
    webhook: { httpMethod: POST, path: route-event, responseMode: lastNode }
  Kind:
    switch:
      rules:
        - { conditions: "{{ $json.body.type }} == invoice", renameOutput: true, outputKey: invoice }
        - { conditions: "{{ $json.body.type }} == ticket", renameOutput: true, outputKey: ticket }
      options: { fallbackOutput: extra }
  Billing:
    httpRequest:
      { method: POST, url: http://api.test/billing, sendBody: true, bodyParameters: { ref: "{{ $json.body.ref }}" } }
  Support:
    httpRequest:
      { method: POST, url: http://api.test/support, sendBody: true, bodyParameters: { ref: "{{ $json.body.ref }}" } }
  Other:
    httpRequest:
      { method: POST, url: http://api.test/other, sendBody: true, bodyParameters: { ref: "{{ $json.body.ref }}" } }
  Answer:
    set: { assignments: { sentTo: "{{ $prevNode.name.toLowerCase() }}" } }
links: |
  Hook -> Kind.invoice -> Billing -> Answer
  Kind.ticket -> Support -> Answer
  Kind.fallback -> Other -> Answer
