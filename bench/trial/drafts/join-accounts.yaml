name: join-accounts
nodes:
  Hook: { webhook: { httpMethod: POST, path: join-accounts, responseMode: responseNode } }
  Customers: { httpRequest: { url: "http://api.test/customers" }, alwaysOutputData: true }
  Balances: { httpRequest: { url: "http://api.test/balances" }, executeOnce: true, alwaysOutputData: true }
  Join:
    code:
      jsCode: |
        const b = new Map($input.all().map(i => [i.json.customerId, i.json.balance]));
        const list = $('Customers').all().map(c => ({name: c.json.name, balance: b.get(c.json.id)})).filter(r => r.balance != null).sort((x, y) => y.balance - x.balance);
        return [{json: {list}}];
  Reply: { respondToWebhook: { respondWith: json, responseBody: "{{ $json.list }}", options: { responseCode: 200 } } }
links: Hook -> Customers -> Balances -> Join -> Reply
