cases:
  - name: answers with the record
    input: { body: { id: 7 } }
    outputs: { GET /products/7: { title: Tea, cost: 2 } }
    expect: { status: 200, body: { title: Tea } }
  - name: passes a 404 on
    input: { body: { id: 8 } }
    outputs: { Fetch: { $status: 404 } }
    expect: { status: 404 }
  - name: tells an outage apart
    input: { body: { id: 8 } }
    outputs: { Fetch: { $status: 500 } }
    expect: { status: 502 }
