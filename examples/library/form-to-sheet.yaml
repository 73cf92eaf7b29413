name: Form to spreadsheet
description: When someone submits a form, add a row to Google Sheets and send them a confirmation email with Gmail.
nodes:
  Form:
    formTrigger:
      formTitle: Sign up
      formFields:
        - { fieldLabel: Name, requiredField: true }
        - { fieldLabel: Email, fieldType: email, requiredField: true }
  Save:
    googleSheets:
      operation: append
      documentId: { id: spreadsheet-id }
      sheetName: { name: People }
      columns: { Name: "{{ $json.Name }}", Email: "{{ $json.Email }}" }
  Confirm:
    gmail:
      {
        sendTo: "{{ $('Form').item.json.Email }}",
        subject: Welcome,
        emailType: text,
        message: "Hi {{ $('Form').item.json.Name }}",
      }
links: Form -> Save -> Confirm
