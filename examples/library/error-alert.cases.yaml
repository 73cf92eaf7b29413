cases:
  - name: names the workflow and the error
    input: { workflow: { name: Sync }, execution: { url: "https://n8n.example.com/e/1", error: { message: Timeout } } }
    expect:
      sent: { Tell: [{ text: "Sync failed: Timeout https://n8n.example.com/e/1" }] }
