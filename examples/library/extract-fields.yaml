name: Extract fields with AI
description: Take text on a webhook, have an LLM extract structured data such as a name and an amount, and respond with it as JSON.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: extract, responseMode: responseNode }
  Extract:
    informationExtractor:
      text: "{{ $json.body.text }}"
      attributes:
        - { name: vendor, description: Who sent the invoice }
        - { name: amount, type: number, description: The total }
    model: Model
  Model: lmChatOpenAi
  Answer:
    respondToWebhook: { respondWith: json, responseBody: "{{ $json.output }}" }
links: Hook -> Extract -> Answer
