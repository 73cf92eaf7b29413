cases:
  - name: sends one email for all rows
    outputs:
      Orders: [{ customer: Ada, total: 5 }, { customer: Bo, total: 7 }]
    expect:
      sent: { Send: [{ subject: 2 orders, message: "Ada: 5\nBo: 7" }] }
