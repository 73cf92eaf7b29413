cases:
  - name: greets by name
    input: { body: { name: Ada } }
    expect: { status: 200, body: { greeting: "Hello, Ada!" } }
  - name: refuses a blank name
    input: { body: { name: " " } }
    expect: { status: 400, body: { error: name is required } }
