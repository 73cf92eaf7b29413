cases:
  - name: is quiet while the site is up
    outputs: { Ping: { ok: true } }
    expect:
      sent: { Alert: [] }
  - name: alerts when it is down
    outputs: { Ping: { $status: 503 } }
    expect:
      sent: { Alert: [{ text: "The site is down: 503" }] }
