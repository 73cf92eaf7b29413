cases:
  - name: answers with the agent's reply
    input: { chatInput: "Where is order 7?", sessionId: s1 }
    outputs: { Agent: { output: On its way. } }
    expect: { body: { output: On its way. } }
