cases:
  - name: sends two at a time
    input: { body: { rows: [{ n: 1 }, { n: 2 }, { n: 3 }] } }
    expect:
      body: { batches: 2 }
      sent:
        Send: [{ body: { rows: [{ n: 1 }, { n: 2 }] } }, { body: { rows: [{ n: 3 }] } }]
