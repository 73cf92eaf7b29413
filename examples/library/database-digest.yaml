name: Database digest by email
description: Every Monday, query Postgres for the rows of last week and email one summary report with Gmail.
nodes:
  Monday:
    scheduleTrigger: { rule: [{ field: weeks, triggerAtDay: [1], triggerAtHour: 8 }] }
  Orders:
    postgres:
      {
        operation: executeQuery,
        query: "SELECT customer, total FROM orders WHERE created_at > now() - interval '7 days'",
      }
  All:
    aggregate: { aggregate: aggregateAllItemData }
  Send:
    gmail:
      sendTo: team@example.com
      subject: "{{ $json.data.length }} orders"
      emailType: text
      message: "{{ $json.data.map(o => o.customer + ': ' + o.total).join('\\n') }}"
links: Monday -> Orders -> All -> Send
