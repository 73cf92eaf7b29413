name: send-batches
nodes:
  Hook:
    webhook: { httpMethod: POST, path: send-batches, responseMode: lastNode }
  Distinct:
    code:
      jsCode: |
        const emails = new Set($input.first().json.body.emails.map((email) => email.toLowerCase()))
        return [...emails].map((email) => ({ json: { email } }))
  Pairs:
    splitInBatches: { batchSize: 2 }
  Batch:
    aggregate: { fieldsToAggregate: [{ fieldToAggregate: email }] }
  Invite:
    httpRequest:
      method: POST
      url: http://api.test/invite
      sendBody: true
      specifyBody: json
      jsonBody: { batch: "{{ $json.email }}" }
  Answer:
    set: { assignments: { invited (number): "{{ $('Distinct').all().length }}" } }
    executeOnce: true
links: |
  Hook -> Distinct -> Pairs
  Pairs.loop -> Batch -> Invite -> Pairs
  Pairs.done -> Answer
