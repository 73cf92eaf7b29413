cases:
  - name: answers with the fields
    input: { body: { text: "Acme bills you 12 euros." } }
    outputs: { Extract: { output: { vendor: Acme, amount: 12 } } }
    expect: { body: { vendor: Acme, amount: 12 } }
