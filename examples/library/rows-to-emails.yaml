name: Email each row that is due
description: Every day, read the rows of a Google Sheet, send a Gmail reminder for each overdue one, and mark that row as sent.
nodes:
  Daily:
    scheduleTrigger: { rule: [{ triggerAtHour: 8 }] }
  Rows:
    googleSheets: { documentId: { id: spreadsheet-id }, sheetName: { name: Bills } }
  Due:
    filter: { conditions: ["{{ DateTime.fromISO($json.Due) < $today }}", "{{ $json.Sent }} empty"] }
  Remind:
    gmail: { sendTo: "{{ $json.Email }}", subject: Reminder, message: Your bill is due. }
  Mark:
    googleSheets:
      operation: update
      documentId: { id: spreadsheet-id }
      sheetName: { name: Bills }
      columns: { Id: "{{ $('Due').item.json.Id }}", Sent: "yes", matchingColumns: [Id] }
links: Daily -> Rows -> Due -> Remind -> Mark
