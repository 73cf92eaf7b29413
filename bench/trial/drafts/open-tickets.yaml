name: open-tickets
nodes:
  Hook:
    webhook: { httpMethod: POST, path: open-tickets, responseMode: lastNode }
  Tickets:
    httpRequest: { url: http://api.test/tickets }
  Open:
    filter:
      conditions:
        - "{{ $json.state }} == open"
        - "{{ $json.team === $('Hook').item.json.body.team }}"
    alwaysOutputData: true
  Count:
    code:
      jsCode: |
        const ids = $input.all().map((item) => item.json.id).filter((id) => id !== undefined)
        return [{ json: { count: ids.length, ids } }]
links: Hook -> Tickets -> Open -> Count
