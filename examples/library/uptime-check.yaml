name: Uptime check
description: Every five minutes, check a website's health URL, and send a Telegram alert if it is down.
nodes:
  Timer:
    scheduleTrigger: { rule: [{ field: minutes, minutesInterval: 5 }] }
  Ping:
    httpRequest: { url: "https://example.com/health", options: { timeout: 10000 } }
  Alert:
    telegram: { chatId: "12345", text: "The site is down: {{ $json.error.status ?? 'no answer' }}" }
links: |
  Timer -> Ping
  Ping.error -> Alert
