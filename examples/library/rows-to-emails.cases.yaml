cases:
  - name: reminds only who is late and was not told
    outputs:
      Rows:
        - { Id: 1, Email: ada@example.com, Due: "2020-01-01", Sent: "" }
        - { Id: 2, Email: bo@example.com, Due: "2020-01-01", Sent: "yes" }
        - { Id: 3, Email: cy@example.com, Due: "2999-01-01", Sent: "" }
    expect:
      sent: { Remind: [{ sendTo: ada@example.com }], Mark: 1 }
