import { useState } from 'react'
import { fixed, steady, useRead } from '../api/hooks.ts'
import { Button } from '../ui/button.tsx'
import { Check, Select } from '../ui/fields.tsx'
import { count } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Loaded, Notice } from '../ui/states.tsx'

function Inference({
  recording,
  description,
  onUse,
}: {
  recording: string
  description?: string
  onUse(yaml: string): void
}) {
  const [unwanted, setUnwanted] = useState<string[]>([])
  const plain = useRead('macro_infer', { recording }, fixed)
  const inputs = plain.data?.proposals
    .filter(({ name }) => !unwanted.includes(name))
    .map(({ name, value }) => [name, value])
  const made = useRead('macro_infer', inputs && { recording, description, inputs: Object.fromEntries(inputs) }, {
    ...fixed,
    ...steady,
  })
  return (
    <Loaded query={plain}>
      {({ proposals, dropped }) => (
        <>
          {proposals.length > 0 && <p className="muted">Which recorded values should become inputs?</p>}
          {proposals.map(({ name, value, uses }) => (
            <Check
              key={name}
              checked={!unwanted.includes(name)}
              onChange={(on) => setUnwanted(on ? unwanted.filter((each) => each !== name) : [...unwanted, name])}
            >
              <strong>{name}</strong> <code>{JSON.stringify(value).slice(0, 80)}</code>{' '}
              <small>used {count(uses, 'time')}</small>
            </Check>
          ))}
          {dropped.length > 0 && (
            <Notice tone="plain">{`${count(dropped.length, 'call')} failed, and will be left out.`}</Notice>
          )}
          <Loaded query={made}>
            {({ yaml, guesses }) => (
              <>
                {guesses.slice(0, 12).map(({ step, argument, message }) => (
                  <Notice key={[step, argument, message].join()} tone="warn">
                    {`A guess in ${[step, argument].filter(Boolean).join('.')}: ${message}`}
                  </Notice>
                ))}
                <Button primary disabled={made.isFetching} onClick={() => onUse(yaml)}>
                  Use this recording’s steps
                </Button>
              </>
            )}
          </Loaded>
        </>
      )}
    </Loaded>
  )
}

export function FromRecording({ description, onUse }: { description?: string; onUse(yaml: string): void }) {
  const [recording, choose] = useParam('recording')
  const recordings = useRead('recording_list', { limit: 200 }).data?.recordings ?? []
  const options = Object.fromEntries(recordings.map(({ id, name, calls }) => [id, `${name} (${count(calls, 'call')})`]))
  const use = (yaml: string) => {
    onUse(yaml)
    choose('')
  }
  return (
    <>
      <Select<string>
        label="Start from a recording"
        hint={
          recordings.length > 0
            ? 'Its calls take the place of the steps and inputs so far.'
            : 'There are none yet. An agent makes one with record_start.'
        }
        options={{ '': 'None', ...options }}
        value={recording}
        onChange={choose}
      />
      {recording && <Inference key={recording} recording={recording} description={description} onUse={use} />}
    </>
  )
}
