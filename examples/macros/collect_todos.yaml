# Needs backup.yaml, and the reference filesystem and memory servers as the upstreams "files" and "memory".
format: 1
description: Back up a folder's notes, and remember their TODO lines.
inputs:
  folder: { type: string }
  backup: { type: string }
steps:
  - id: saved
    macro: backup
    args: { folder: $inputs.folder, backup: $inputs.backup }
  - id: notes
    for: "@saved.outputs.copied"
    steps:
      - id: read
        tool: files__read_text_file
        args: { path: "{{ inputs.folder }}/{{ loop.item }}" }
        timeout_ms: 10000
        retry: { max_retries: 2, backoff_ms: 200 }
    collect: "{{ steps.read.text | pick_all('TODO: {*}') }}"
  - id: todos
    value: "@notes.outputs[*][*]"
  - id: any
    if: "@todos.outputs"
    steps:
      - id: remember
        tool: memory__create_entities
        args:
          entities: [{ name: $inputs.folder, entityType: todos, observations: "@todos.outputs" }]
outputs:
  todos: "@todos.outputs"
  copied: "{{ steps.saved.outputs.copied | length }}"
