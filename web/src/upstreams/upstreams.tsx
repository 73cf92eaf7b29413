import { KeyRound, Plug, Plus, Stethoscope, Trash2 } from 'lucide-react'
import type { Output } from '../api/client.ts'
import { useAction, useIdentity, useMay, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { count } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Facts, Page } from '../ui/page.tsx'
import { Empty, Loaded, Notice } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Picker } from '../ui/table.tsx'
import { Labelled } from '../ui/text.tsx'
import { toast } from '../ui/toasts.tsx'
import { AddUpstream } from './add.tsx'

type Upstream = Output<'upstream_list'>['upstreams'][number]

const useCheck = () =>
  useAction('upstream_check', {
    onDone({ upstreams }) {
      const failed = upstreams.filter(({ state }) => state === 'failed').map(({ name }) => name)
      if (failed.length > 0) toast(`No answer from ${failed.join(', ')}. The reason is shown with each.`, 'bad')
      else toast(`Checked ${count(upstreams.length, 'upstream')}.`)
    },
  })

const Tools = ({ upstream }: { upstream: string }) => (
  <Card title="Tools">
    <Loaded query={useRead('upstream_search', { upstream, limit: 1000 })}>
      {({ tools }) => (
        <div className="rows">
          {tools.length === 0 && <p className="muted">It offers no tool that you may use.</p>}
          {tools.map(({ name, description, inputSchema }) => (
            <details key={name}>
              <summary className="mono">{name}</summary>
              <div className="stack tight">
                <p className="muted prose">{description}</p>
                <Labelled label="Arguments" value={inputSchema} />
              </div>
            </details>
          ))}
        </div>
      )}
    </Loaded>
  </Card>
)

function Detail({
  name,
  state,
  transport,
  target,
  server,
  protocolVersion,
  tools,
  resources,
  prompts,
  problem,
}: Upstream) {
  const { remote } = useIdentity()
  const [check, remove, login] = [useCheck(), useAction('upstream_remove'), useAction('upstream_login')]
  const address = login.progress?.match(/https?:\/\/\S+/)?.[0]
  const actions = (
    <div className="row">
      {problem?.includes('upstream login') && !remote && (
        <Button icon={KeyRound} action={login} onClick={() => login.run({ name })}>
          Sign in
        </Button>
      )}
      <Button icon={Stethoscope} action={check} onClick={() => check.run({ name })}>
        Check
      </Button>
      <Confirm
        danger
        icon={Trash2}
        action={remove}
        question={`Remove ${name}?`}
        consequence="Its tools go, and macros that call them will fail."
        verb="Remove"
        onConfirm={() => remove.run({ name })}
      />
    </div>
  )
  return (
    <div className="stack">
      <Card title={name} aside={actions}>
        {problem && <Notice tone="bad">{problem}</Notice>}
        {address && (
          <Notice tone="busy">
            <a href={address} target="_blank" rel="noreferrer">
              Sign in at {new URL(address).host}
            </a>
          </Notice>
        )}
        <Facts
          facts={{
            State: <Status of={state} />,
            Transport: transport,
            Server: server,
            Protocol: protocolVersion,
            Tools: tools,
            Resources: resources,
            Prompts: prompts,
          }}
        />
        <Labelled label={transport === 'stdio' ? 'Command' : 'Address'} value={target} />
      </Card>
      {!!tools && <Tools upstream={name} />}
    </div>
  )
}

export default function Upstreams() {
  const [chosen, choose] = useParam('name')
  const [adding, setAdding] = useParam('add')
  const list = useRead('upstream_list', {})
  const checkAll = useCheck()
  const add = (
    <Button
      primary
      icon={Plus}
      action={{ busy: false, allowed: useMay('upstream_add') }}
      onClick={() => setAdding('1')}
    >
      Add upstream
    </Button>
  )
  const actions = (
    <>
      <Button
        icon={Stethoscope}
        action={checkAll}
        disabled={!list.data?.upstreams.length}
        onClick={() => checkAll.run({})}
      >
        Check all
      </Button>
      {add}
    </>
  )
  const close = (added?: string) => {
    setAdding('')
    if (added) choose(added)
  }
  return (
    <Page title="Upstreams" actions={actions}>
      <Loaded query={list}>
        {({ upstreams }) => {
          const shown = upstreams.find(({ name }) => name === chosen) ?? upstreams[0]
          return shown ? (
            <div className="split">
              <Picker
                label="Upstreams"
                items={upstreams}
                keyOf={({ name }) => name}
                chosen={shown.name}
                onChoose={choose}
              >
                {({ name, state, transport, tools }) => (
                  <>
                    <span className="row apart">
                      <strong>{name}</strong>
                      <Status of={state} />
                    </span>
                    <small>
                      {[transport, tools !== undefined && count(tools, 'tool')].filter(Boolean).join(' · ')}
                    </small>
                  </>
                )}
              </Picker>
              <Detail key={shown.name} {...shown} />
            </div>
          ) : (
            <Empty icon={Plug} title="No upstreams yet" actions={add}>
              An upstream is an MCP server behind Flowjig. Agents call its tools through the gateway, where the calls
              can be recorded and made into macros.
            </Empty>
          )
        }}
      </Loaded>
      {adding && <AddUpstream onClose={close} />}
    </Page>
  )
}
