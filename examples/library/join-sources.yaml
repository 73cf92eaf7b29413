name: Join two sources
description: Fetch two lists from an API, merge them by a matching id, and answer with the joined list.
nodes:
  Hook:
    webhook: { path: staff, responseMode: responseNode }
  People:
    httpRequest: { url: "https://api.example.com/people" }
  Desks:
    httpRequest: { url: "https://api.example.com/desks" }
  Join:
    merge: { mode: combine, advanced: true, mergeByFields: [{ field1: id, field2: personId }], joinMode: enrichInput1 }
  Answer:
    respondToWebhook: { respondWith: allIncomingItems }
links: |
  Hook -> People -> Join -> Answer
  Hook -> Desks -> Join.input2
