cases:
  - name: posts urgent mail
    input: { id: m1, From: ada@example.com, Subject: Outage, snippet: Help }
    outputs: { Classify: { $output: 0, id: m1, From: ada@example.com, Subject: Outage } }
    expect:
      sent: { Tell: [{ text: "ada@example.com: Outage" }], Label: [] }
