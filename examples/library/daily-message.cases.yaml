cases:
  - name: posts once
    expect:
      sent: { Remind: [{ text: Stand-up starts now. }] }
