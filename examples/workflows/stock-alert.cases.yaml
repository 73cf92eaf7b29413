cases:
  - name: warns of what runs low
    outputs:
      GET /api/stock: [{ product: Tea, left: 2 }, { product: Coffee, left: 40 }]
    expect:
      sent:
        Warn: [{ channelId: "#shop", text: Only 2 left of Tea. }]
        Report outage: []
  - name: reports an outage
    outputs:
      Stock: { $status: 503 }
    expect:
      sent:
        Warn: []
        Report outage: [{ text: The stock API answered 503. }]
