name: Sync an API to a spreadsheet
description: Every hour, fetch a list of records from an HTTP API and add or update a row for each in Google Sheets.
nodes:
  Hourly:
    scheduleTrigger: { rule: [{ field: hours }] }
  Fetch:
    httpRequest: { url: "https://api.example.com/contacts" }
  Each:
    splitOut: { fieldToSplitOut: contacts }
  Upsert:
    googleSheets:
      operation: appendOrUpdate
      documentId: { id: spreadsheet-id }
      sheetName: { name: Contacts }
      columns: { Id: "{{ $json.id }}", Name: "{{ $json.name }}", matchingColumns: [Id] }
links: Hourly -> Fetch -> Each -> Upsert
