name: send-batches
nodes:
  Hook: { webhook: { httpMethod: POST, path: send-batches, responseMode: responseNode } }
  Distinct:
    {
      set:
        {
          assignments: { "emails (array)": "{{ [...new Set(($json.body.emails ?? []).map(e => e.toLowerCase()))] }}" },
        },
    }
  Any: { if: { conditions: "{{ $json.emails.length }} > 0" } }
  Split: { splitOut: { fieldToSplitOut: emails, options: { destinationFieldName: email } } }
  Loop: { splitInBatches: { batchSize: 2 } }
  Gather: { aggregate: { fieldsToAggregate: [{ fieldToAggregate: email, renameField: true, outputFieldName: batch }] } }
  Send:
    {
      httpRequest:
        {
          method: POST,
          url: "http://api.test/invite",
          sendBody: true,
          specifyBody: json,
          jsonBody: { batch: "{{ $json.batch }}" },
        },
      alwaysOutputData: true,
    }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { invited: "{{ $('Distinct').first().json.emails.length }}" },
          options: { responseCode: 200 },
        },
    }
links: |
  Hook -> Distinct -> Any.true -> Split -> Loop
  Loop.loop -> Gather -> Send -> Loop
  Loop.done -> Reply
  Any.false -> Reply
