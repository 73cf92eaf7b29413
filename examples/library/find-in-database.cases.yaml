cases:
  - name: answers with the row
    input: { body: { email: ada@example.com } }
    outputs: { Find: { id: 1, name: Ada } }
    expect: { status: 200, body: { id: 1, name: Ada } }
  - name: answers although nothing is found
    input: { body: { email: bo@example.com } }
    outputs: { Find: [] }
    expect: { status: 404 }
