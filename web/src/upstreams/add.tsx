import { useState } from 'react'
import { useAction, useIdentity } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { TextField } from '../ui/fields.tsx'
import { count } from '../ui/format.ts'
import { Tabs } from '../ui/page.tsx'
import { Notice, Problem } from '../ui/states.tsx'
import { toast } from '../ui/toasts.tsx'

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])

/** Lines of a name, the mark and a value. */
function pairsOf(text: string, mark: string) {
  const pairs = linesOf(text).map((line) => [
    line.slice(0, line.indexOf(mark)).trim(),
    line.slice(line.indexOf(mark) + 1).trim(),
  ])
  const fault = linesOf(text).some((line) => line.indexOf(mark) < 1)
    ? `Each line needs a name, then ${mark} and a value.`
    : undefined
  return { values: pairs.length > 0 ? Object.fromEntries(pairs) : undefined, fault }
}

export function AddUpstream({ onClose }: { onClose(added?: string): void }) {
  const { remote } = useIdentity()
  const ways = { ...(!remote && { command: 'Command' }), url: 'Address', config: 'Paste a configuration' }
  const [way, setWay] = useState<'command' | 'url' | 'config'>(remote ? 'url' : 'command')
  const [form, setForm] = useState({ name: '', command: '', args: '', env: '', url: '', headers: '', config: '' })
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    spellCheck: false,
    onChange: (text: string) => setForm({ ...form, [key]: text }),
  })
  const add = useAction('upstream_add', { inline: true, onDone: (_, { name }) => onClose(name) })
  const paste = useAction('upstream_import', {
    inline: true,
    onDone({ imported, skipped }) {
      if (imported.length > 0) toast(`Added ${count(imported.length, 'upstream')}.`)
      if (skipped.length === 0) onClose(imported[0]?.name)
    },
  })
  const [env, headers] = [pairsOf(form.env, '='), pairsOf(form.headers, ':')]
  const submit = () => {
    const name = form.name.trim()
    if (way === 'config') paste.run({ config: form.config })
    if (way === 'url' && !headers.fault) add.run({ name, url: form.url.trim(), headers: headers.values })
    if (way === 'command' && !env.fault)
      add.run({ name, command: form.command.trim(), args: linesOf(form.args), env: env.values })
  }
  const action = way === 'config' ? paste : add
  const secrets = remote ? '' : ' Write ${NAME} to take a secret from the server’s environment.'
  return (
    <Dialog
      title="Add an upstream"
      onClose={() => onClose()}
      onSubmit={submit}
      actions={
        <Button primary type="submit" action={action}>
          {way === 'config' ? 'Add' : 'Add and check'}
        </Button>
      }
    >
      <Tabs look="segments" label="How it is reached" options={ways} value={way} onChange={setWay} />
      {way !== 'config' && (
        <TextField
          label="Name"
          hint="Its tools are called name__tool."
          placeholder="files"
          required
          {...bind('name')}
        />
      )}
      {way === 'command' && (
        <>
          <TextField
            label="Command"
            hint="The program alone. Flowjig runs it on this machine."
            placeholder="npx"
            required
            {...bind('command')}
          />
          <TextField
            label="Arguments"
            hint="One on each line."
            placeholder={'-y\n@modelcontextprotocol/server-filesystem\n/srv/notes'}
            rows={3}
            {...bind('args')}
          />
          <TextField
            label="Environment"
            hint={`NAME=value on each line.${secrets}`}
            error={env.fault}
            rows={2}
            {...bind('env')}
          />
        </>
      )}
      {way === 'url' && (
        <>
          <TextField
            label="Address"
            hint="Streamable HTTP, SSE or WebSocket."
            placeholder="https://mcp.example.com/mcp"
            required
            {...bind('url')}
          />
          <TextField
            label="Headers"
            hint={`Name: value on each line.${secrets}`}
            error={headers.fault}
            rows={2}
            {...bind('headers')}
          />
        </>
      )}
      {way === 'config' && (
        <TextField
          label="JSON with mcpServers"
          hint="As Claude and Cursor keep it, and as servers’ own pages give it."
          rows={9}
          required
          {...bind('config')}
        />
      )}
      <Problem error={action.error} />
      {way === 'config' &&
        paste.data?.skipped.map(({ name, reason }) => (
          <Notice key={name} tone="warn">{`${name} was left out: ${reason}`}</Notice>
        ))}
    </Dialog>
  )
}
