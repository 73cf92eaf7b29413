name: Telegram bot
description: A Telegram bot that replies to each message with an AI agent, with a memory for each chat.
nodes:
  Message:
    telegramTrigger: { updates: [message] }
  Agent:
    agent: { text: "{{ $json.message.text }}" }
    model: Model
    memory: Memory
  Model: lmChatAnthropic
  Memory:
    memoryBufferWindow: { sessionIdType: customKey, sessionKey: "{{ $('Message').item.json.message.chat.id }}" }
  Reply:
    telegram: { chatId: "{{ $('Message').item.json.message.chat.id }}", text: "{{ $json.output }}" }
links: Message -> Agent -> Reply
