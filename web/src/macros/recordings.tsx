import { CircleDot, Trash2, WandSparkles } from 'lucide-react'
import { useAction, useRead } from '../api/hooks.ts'
import { LinkButton } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { count, duration } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Page } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Status } from '../ui/status.tsx'
import { Picker } from '../ui/table.tsx'
import { Ago, Labelled } from '../ui/text.tsx'
import { sections } from './sections.ts'

function Recording({ id }: { id: string }) {
  const remove = useAction('recording_delete')
  const actions = (
    <div className="row">
      <Confirm
        danger
        icon={Trash2}
        action={remove}
        question="Delete this recording?"
        consequence="Macros made from it stay."
        verb="Delete"
        onConfirm={() => remove.run({ id })}
      />
      <LinkButton primary icon={WandSparkles} href={`/macros/wizard?recording=${id}`}>
        Make a macro
      </LinkButton>
    </div>
  )
  return (
    <Loaded query={useRead('recording_show', { id, limit: 500 })}>
      {({ name, calls, total }) => (
        <Card title={name} aside={actions}>
          <div className="rows">
            {calls.map(({ n, tool, args, result, error, ms }) => (
              <details key={n}>
                <summary>
                  <span className="mono">
                    {n}. {tool}
                  </span>{' '}
                  {error === undefined ? <small>{duration(ms)}</small> : <Status of="failed" />}
                </summary>
                <div className="stack tight">
                  <Labelled label="Arguments" value={args} />
                  <Labelled label={error === undefined ? 'Result' : 'Error'} value={error ?? result} />
                </div>
              </details>
            ))}
          </div>
          {total > calls.length && <p className="muted">And {count(total - calls.length, 'more call')}.</p>}
        </Card>
      )}
    </Loaded>
  )
}

export default function Recordings() {
  const [chosen, choose] = useParam('id')
  return (
    <Page title="Macros" sections={sections}>
      <Loaded query={useRead('recording_list', { limit: 200 })}>
        {({ recordings }) => {
          const shown = recordings.find(({ id }) => id === chosen) ?? recordings[0]
          return shown ? (
            <div className="split">
              <Picker label="Recordings" items={recordings} keyOf={({ id }) => id} chosen={shown.id} onChoose={choose}>
                {({ name, calls, startedAt }) => (
                  <>
                    <strong>{name}</strong>
                    <small>
                      {count(calls, 'call')} · <Ago time={startedAt} />
                    </small>
                  </>
                )}
              </Picker>
              <Recording key={shown.id} id={shown.id} />
            </div>
          ) : (
            <Empty icon={CircleDot} title="No recordings yet">
              Ask your agent to call <code>record_start</code>, do the job once, and call <code>record_stop</code>. Its
              tool calls appear here, ready to become a macro.
            </Empty>
          )
        }}
      </Loaded>
    </Page>
  )
}
