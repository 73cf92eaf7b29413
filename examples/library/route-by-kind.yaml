name: Route by kind
description: Route each incoming webhook event by its type to a different Slack channel, with a fallback for anything else.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: events }
  Kind:
    switch:
      rules:
        - { conditions: "{{ $json.body.type }} == bug", outputKey: bug }
        - { conditions: "{{ $json.body.type }} == sale", outputKey: sale }
  Developers:
    slack: { select: channel, channelId: "#dev", text: "{{ $json.body.text }}" }
  Sales:
    slack: { select: channel, channelId: "#sales", text: "{{ $json.body.text }}" }
  Ignore: noOp
links: |
  Hook -> Kind.bug -> Developers
  Kind.sale -> Sales
  Kind.fallback -> Ignore
