/** A text without the code fence that it was pasted in, if any. Its lines keep their numbers. */
export const withoutFence = (text: string): string =>
  /^\uFEFF?\s*```[\w-]*(\r?\n.*\n)```\s*$/s.exec(text)?.[1] ?? text.replace(/^\uFEFF/, '')
