cases:
  - name: posts the details
    input: { body: { title: Disk, detail: 91% full } }
    expect:
      sent: { Tell: [{ channelId: "#alerts", text: "Disk: 91% full" }] }
