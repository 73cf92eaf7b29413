name: page-title
nodes:
  Hook: { webhook: { httpMethod: POST, path: page-title, responseMode: responseNode } }
  Fetch: { httpRequest: { url: "http://api.test/page" } }
  Extract:
    {
      html:
        {
          operation: extractHtmlContent,
          extractionValues:
            [
              { key: title, cssSelector: h1, returnValue: html },
              { key: links, cssSelector: "a[href]", returnValue: attribute, attribute: href, returnArray: true },
            ],
        },
    }
  Reply:
    {
      respondToWebhook:
        {
          respondWith: json,
          responseBody:
            {
              title: "{{ ($json.title ?? '').removeTags().replaceAll('&nbsp;', ' ').replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&').trim() }}",
              links: "{{ $json.links }}",
            },
          options: { responseCode: 200 },
        },
    }
links: Hook -> Fetch -> Extract -> Reply
