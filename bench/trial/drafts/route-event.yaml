name: route-event
nodes:
  Hook: { webhook: { httpMethod: POST, path: route-event, responseMode: responseNode } }
  Pick:
    {
      set:
        {
          assignments:
            {
              target: "{{ $json.body.type === 'invoice' ? 'billing' : $json.body.type === 'ticket' ? 'support' : 'other' }}",
            },
        },
    }
  Send:
    {
      httpRequest:
        {
          method: POST,
          url: "http://api.test/{{ $json.target }}",
          sendBody: true,
          specifyBody: json,
          jsonBody: { ref: "{{ $('Hook').item.json.body.ref }}" },
        },
      alwaysOutputData: true,
    }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody: { sentTo: "{{ $('Pick').first().json.target }}" },
          options: { responseCode: 200 },
        },
    }
links: Hook -> Pick -> Send -> Reply
