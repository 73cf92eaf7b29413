cases:
  - name: writes a row for each record
    outputs:
      Fetch: { contacts: [{ id: 1, name: Ada }, { id: 2, name: Bo }] }
    expect:
      sent: { Upsert: 2 }
