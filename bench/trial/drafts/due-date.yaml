name: due-date
nodes:
  Hook:
    webhook: { httpMethod: POST, path: due-date, responseMode: lastNode }
  Due:
    set:
      assignments:
        due: "{{ DateTime.fromISO($json.body.issued).plus({ days: $json.body.days }).toFormat('dd.MM.yyyy') }}"
        weekday: "{{ DateTime.fromISO($json.body.issued).plus({ days: $json.body.days }).toFormat('cccc') }}"
links: Hook -> Due
