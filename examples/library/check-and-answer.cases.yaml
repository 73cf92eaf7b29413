cases:
  - name: accepts an address
    input: { body: { email: " Ada@Example.com" } }
    expect: { status: 200, body: { email: ada@example.com } }
  - name: refuses a request without one
    input: { body: {} }
    expect: { status: 400, body: { error: email is required } }
