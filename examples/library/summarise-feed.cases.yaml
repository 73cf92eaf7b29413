cases:
  - name: posts the summary with its link
    input: { contentSnippet: A long story, link: "https://example.com/1" }
    outputs: { Summarise: { text: Short. } }
    expect:
      sent: { Post: [{ text: "Short. https://example.com/1" }] }
