cases:
  - name: saves and confirms
    input: { Name: Ada, Email: ada@example.com }
    expect:
      sent: { Save: 1, Confirm: [{ sendTo: ada@example.com, message: Hi Ada }] }
