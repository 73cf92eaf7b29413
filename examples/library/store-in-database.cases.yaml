cases:
  - name: stores a large order and tells of it
    input: { body: { customer: Ada, amount: 900 } }
    expect:
      sent: { Insert: 1, Alert: [{ text: Order from Ada }] }
  - name: only stores a small one
    input: { body: { customer: Bo, amount: 9 } }
    expect:
      sent: { Insert: 1, Alert: [] }
