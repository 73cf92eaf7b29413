# Needs the reference filesystem server as the upstream "files".
format: 1
description: Copy a folder's .txt files into another folder.
inputs:
  folder: { type: string, description: The folder to copy from. }
  backup: { type: string, description: The folder to copy into. It is made if need be. }
steps:
  - id: make
    tool: files__create_directory
    args: { path: $inputs.backup }
  - id: list
    tool: files__list_directory
    args: { path: $inputs.folder }
  - id: each
    for: "{{ steps.list.text | pick_all('[FILE] {*.txt}') }}"
    parallel: 4
    steps:
      - id: read
        tool: files__read_text_file
        args: { path: "{{ inputs.folder }}/{{ loop.item }}" }
      - id: write
        tool: files__write_file
        args: { path: "{{ inputs.backup }}/{{ loop.item }}", content: "@read.text" }
    collect: $loop.item
outputs:
  copied: "@each.outputs"
