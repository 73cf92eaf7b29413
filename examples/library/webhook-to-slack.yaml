name: Webhook to Slack
description: When a webhook is called, send a notification with its details to a Slack channel.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: notify }
  Tell:
    slack: { select: channel, channelId: "#alerts", text: "{{ $json.body.title }}: {{ $json.body.detail }}" }
links: Hook -> Tell
