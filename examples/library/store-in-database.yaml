name: Store in a database
description: Receive an order on a webhook, insert it into a Postgres table, and alert Slack if the amount is large.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: new-order }
  Insert:
    postgres:
      schema: { name: public }
      table: { name: orders }
      columns: { customer: "{{ $json.body.customer }}", amount: "{{ $json.body.amount }}" }
  Large:
    filter: { conditions: "{{ $('Hook').item.json.body.amount }} > 500" }
  Alert:
    slack: { select: channel, channelId: "#sales", text: "Order from {{ $('Hook').item.json.body.customer }}" }
links: Hook -> Insert -> Large -> Alert
