name: Send in batches
description: Take a list, loop over it in batches, POST each batch to an API with a pause between them, and answer when all are done.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: import, responseMode: responseNode }
  Each:
    splitOut: { fieldToSplitOut: body.rows }
  Loop:
    splitInBatches: { batchSize: 2 }
  Batch:
    aggregate: { aggregate: aggregateAllItemData }
  Send:
    httpRequest: { method: POST, url: "https://api.example.com/rows", jsonBody: { rows: "{{ $json.data }}" } }
  Pause:
    wait: { amount: 1 }
  Done:
    respondToWebhook: { respondWith: json, responseBody: { batches: "{{ $input.all().length }}" } }
links: |
  Hook -> Each -> Loop.loop -> Batch -> Send -> Pause -> Loop
  Loop.done -> Done
