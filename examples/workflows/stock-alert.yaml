name: Morning stock alert
nodes:
  Every morning:
    scheduleTrigger: { rule: [{ triggerAtHour: 8 }] }
  Stock:
    httpRequest: { url: https://shop.example.com/api/stock }
  Running low:
    filter: { conditions: "{{ $json.left }} < 5" }
  Warn:
    slack: { select: channel, channelId: "#shop", text: "Only {{ $json.left }} left of {{ $json.product }}." }
  Report outage:
    slack: { select: channel, channelId: "#ops", text: "The stock API answered {{ $json.error.status }}." }
links: |
  Every morning -> Stock -> Running low -> Warn
  Stock.error -> Report outage
