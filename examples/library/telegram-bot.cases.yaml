cases:
  - name: replies in the same chat
    input: { message: { text: Hello, chat: { id: 42 } } }
    outputs: { Agent: { output: Hi! } }
    expect:
      sent: { Reply: [{ chatId: 42, text: Hi! }] }
