const refusal =
  /\b(?:without|skip|don'?t use|do not use|no) (?:the |any |using )?[`$/]?([\w-]+)`?(?: skill|(?=[,.;!\n]|$| and| please))/gi
const demand = /\b(?:use|using|with|load|follow|run) the `?([\w-]+)`? skill\b/gi
/** Hosts call a skill with a leading /name, or with $name anywhere. */
const command = /(?:^\/|(?<=^|\s)\$)([a-z][\w-]+)(?=\s|$)/g

/** Takes out of a request what it says about skills by name. The `rest` is the task itself. */
export function mentions(query: string, installed: ReadonlyMap<string, unknown>) {
  let rest = query
  const take = (pattern: RegExp) => {
    const names: string[] = []
    rest = rest.replace(pattern, (phrase, written: string) => {
      names.push(written.toLowerCase())
      return installed.has(written.toLowerCase()) ? '' : phrase
    })
    return names
  }
  const [refused, demanded, commands] = [take(refusal), take(demand), take(command)]
  return { rest, refused, named: [...commands, ...demanded], missing: demanded.some((name) => !installed.has(name)) }
}
