cases:
  - name: a bug goes to the developers
    input: { body: { type: bug, text: It crashed } }
    expect:
      sent: { Developers: [{ text: It crashed }], Sales: [] }
  - name: anything else goes nowhere
    input: { body: { type: joke, text: Ha } }
    expect:
      items: { Ignore: 1 }
