name: due-date
nodes:
  Hook: { webhook: { httpMethod: POST, path: due-date, responseMode: responseNode } }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody:
            {
              due: "{{ DateTime.fromISO($json.body.issued, {setZone: true}).plus({days: Number($json.body.days)}).toFormat('dd.MM.yyyy') }}",
              weekday: "{{ DateTime.fromISO($json.body.issued, {setZone: true}).plus({days: Number($json.body.days)}).setLocale('en').toFormat('cccc') }}",
            },
          options: { responseCode: 200 },
        },
    }
links: Hook -> Reply
