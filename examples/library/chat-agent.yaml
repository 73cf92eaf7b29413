name: Chat agent with memory and tools
description: A chat assistant, in which an AI agent remembers the conversation and can use a calculator and an HTTP API as tools.
nodes:
  Chat: chatTrigger
  Agent:
    agent: { options: { systemMessage: You answer questions about orders. } }
    model: Model
    memory: Memory
    tools: [Calculator, Order]
  Model: lmChatOpenAi
  Memory: memoryBufferWindow
  Calculator: toolCalculator
  Order:
    httpRequestTool:
      {
        toolDescription: Gets an order,
        url: "https://api.example.com/orders/{{ $fromAI('id', 'The order number', 'number') }}",
      }
links: Chat -> Agent
