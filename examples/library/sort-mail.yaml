name: Sort incoming mail with AI
description: When a new email arrives in Gmail, have AI classify it, post urgent ones to Slack and label the rest.
nodes:
  Mail: gmailTrigger
  Classify:
    textClassifier:
      inputText: "{{ $json.Subject }} {{ $json.snippet }}"
      categories:
        - { category: urgent, description: Needs an answer today }
        - { category: later, description: Anything else }
    model: Model
  Model: lmChatOpenAi
  Tell:
    slack: { select: channel, channelId: "#support", text: "{{ $json.From }}: {{ $json.Subject }}" }
  Label:
    gmail: { operation: addLabels, messageId: "{{ $json.id }}", labelIds: [Label_1] }
links: |
  Mail -> Classify.0 -> Tell
  Classify.1 -> Label
