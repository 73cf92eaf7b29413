/** Keeps each build and learns from it: where the CLI and the MCP server do, or in a folder of its own. */
export class FileLibrary {
  /** As the `library` setting takes it. */
  readonly location: string | true

  constructor(folder?: string) {
    this.location = folder || true
  }
}

/** Keeps nothing. Prompts still draw on the bundled drafts. */
export class NullLibrary {
  readonly location = false
}
