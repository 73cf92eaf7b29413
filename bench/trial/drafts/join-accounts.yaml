name: join-accounts
nodes:
  Hook:
    webhook: { httpMethod: POST, path: join-accounts, responseMode: lastNode, responseData: allEntries }
  Customers:
    httpRequest: { url: http://api.test/customers }
  Balances:
    httpRequest: { url: http://api.test/balances }
  Join:
    merge: { mode: combine, advanced: true, mergeByFields: [{ field1: id, field2: customerId }] }
  Highest first:
    sort: { sortFieldsUi: [{ fieldName: balance, order: descending }] }
  Pick:
    set: { assignments: { name: "{{ $json.name }}", balance (number): "{{ $json.balance }}" } }
links: |
  Hook -> Customers -> Join -> Highest first -> Pick
  Hook -> Balances -> Join.input2
