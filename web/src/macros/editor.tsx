import { Redo2, Save, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { hasCode, type Output } from '../api/client.ts'
import { useAction, useRead } from '../api/hooks.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { CodeEditor } from '../ui/code-editor.tsx'
import { Discard } from '../ui/dialog.tsx'
import { Conflict } from '../ui/diff.tsx'
import { Findings, worstOf } from '../ui/findings.tsx'
import { count } from '../ui/format.ts'
import { useParam, useShortcuts } from '../ui/hooks.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Loaded, Notice, Problem } from '../ui/states.tsx'
import { Badge, Status } from '../ui/status.tsx'
import { toast } from '../ui/toasts.tsx'
import { useWorkingCopy } from '../ui/working-copy.ts'
import { Debugger } from './debugger.tsx'
import { blankMacro } from './document.ts'
import { useEditing, useFindings } from './editing.ts'
import { RunList } from './run-table.tsx'
import { parent } from './sections.ts'
import { Workbench } from './workbench.tsx'

const views = { graph: 'Graph', yaml: 'YAML', debug: 'Debug', runs: 'Runs' }

function Editor({ id, saved }: { id: string; saved?: Output<'macro_get'> }) {
  const copy = useWorkingCopy(`macro:${id}`, { text: saved?.yaml ?? blankMacro, revision: saved?.revision })
  const editing = useEditing(copy)
  const { check, findings } = useFindings(id, copy.text)
  const [view, setView] = useParam<keyof typeof views>('view', 'graph', views)
  const [line, setLine] = useState<number>()
  const save = useAction('macro_save', {
    inline: true,
    onDone({ version, revision, valid }, { macro }) {
      copy.settle(String(macro).slice(0, -1), revision)
      toast(
        `Saved version ${version}.${valid ? ` Agents can call it as macro__${id}.` : ' It cannot run until its errors are mended.'}`,
      )
    },
  })
  const saveOver = (revision?: string) => save.run({ id, macro: `${copy.text}\n`, revision })
  const refused = hasCode(save.error, 'conflict')
  const canSave = copy.dirty && save.allowed && !save.busy
  useShortcuts({
    'mod+s': () => canSave && saveOver(copy.revision),
    'mod+z': () => copy.undo?.(),
    'mod+y': () => copy.redo?.(),
    'mod+shift+z': () => copy.redo?.(),
  })

  const badges = (
    <>
      {saved && <Badge>Version {saved.version}</Badge>}
      {(copy.dirty || !saved) && <Status of="unsaved" />}
      {findings.length > 0 && (saved || copy.dirty) && (
        <Badge tone={worstOf(findings)}>{count(findings.length, 'finding')}</Badge>
      )}
    </>
  )
  const actions = (
    <>
      {copy.dirty && <Discard copy={copy} />}
      <IconButton icon={Undo2} label="Undo" disabled={!copy.undo} onClick={copy.undo} />
      <IconButton icon={Redo2} label="Redo" disabled={!copy.redo} onClick={copy.redo} />
      <Button primary icon={Save} action={save} disabled={!copy.dirty} onClick={() => saveOver(copy.revision)}>
        Save
      </Button>
    </>
  )
  const drawn =
    'problem' in editing ? (
      <div className="pane">
        <Notice tone="bad" action={<Button onClick={() => setView('yaml')}>Mend the YAML</Button>}>
          {`This macro cannot be drawn. ${editing.problem}`}
        </Notice>
      </div>
    ) : view === 'debug' ? (
      <Debugger id={id} text={copy.text} isSaved={!!saved && !copy.dirty} opened={editing.opened} />
    ) : (
      <Workbench id={id} editing={editing} findings={findings} />
    )

  return (
    <Page
      fill
      title={id}
      parent={parent}
      badges={badges}
      actions={actions}
      tabs={<Tabs label="View" options={views} value={view} onChange={setView} />}
    >
      {save.error && !refused && <Problem error={save.error} />}
      {(view === 'graph' || view === 'debug') && drawn}
      {view === 'yaml' && (
        <div className="with-side">
          <CodeEditor
            label="The macro’s YAML"
            text={copy.text}
            onChange={(text) => copy.change(text, 'yaml')}
            marks={findings}
            line={line}
          />
          <div className="pane stack">
            <Loaded query={check}>
              {() => <Findings findings={findings} onChoose={(each) => setLine(each.line)} />}
            </Loaded>
          </div>
        </div>
      )}
      {view === 'runs' && (
        <div className="page-body">
          <RunList macro={id} />
        </div>
      )}
      {refused && (
        <Conflict
          name={id}
          theirs={saved?.yaml ?? ''}
          mine={copy.text}
          onKeepTheirs={copy.discard}
          onSaveMine={() => saveOver(saved?.revision)}
          onClose={save.reset}
        />
      )}
    </Page>
  )
}

/** An id that no macro has yet opens an empty one. */
export default function EditorPage({ id }: { id: string }) {
  const saved = useRead('macro_get', { id })
  // A read that is tried again has no error for the moment, and the editor must stay.
  const [isMissing, setIsMissing] = useState(false)
  if (!saved.isFetching && isMissing !== hasCode(saved.error, 'not-found')) setIsMissing(!isMissing)
  if (saved.data || isMissing) return <Editor id={id} saved={isMissing ? undefined : saved.data} />
  return (
    <Page title={id} parent={parent}>
      <Loaded query={saved}>{() => null}</Loaded>
    </Page>
  )
}
