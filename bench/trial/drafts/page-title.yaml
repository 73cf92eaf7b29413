name: page-title
nodes:
  Hook:
    webhook: { httpMethod: POST, path: page-title, responseMode: lastNode }
  Page:
    httpRequest: { url: http://api.test/page }
  Extract:
    html:
      operation: extractHtmlContent
      extractionValues:
        - { key: title, cssSelector: h1 }
        - { key: links, cssSelector: a, returnValue: attribute, attribute: href, returnArray: true }
links: Hook -> Page -> Extract
