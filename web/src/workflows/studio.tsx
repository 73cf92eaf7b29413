import { Download, ExternalLink, FileText, Rocket, Wrench } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Output } from '../api/client.ts'
import { fixed, steady, useAction, useMay, useRead } from '../api/hooks.ts'
import type { Look } from '../graph/parts.tsx'
import { Button, IconButton } from '../ui/button.tsx'
import { CodeEditor } from '../ui/code-editor.tsx'
import { Discard } from '../ui/dialog.tsx'
import { type Finding, Findings, worstOf } from '../ui/findings.tsx'
import { count, download } from '../ui/format.ts'
import { useParam, useSettled, useShortcuts } from '../ui/hooks.ts'
import { Page, Tabs } from '../ui/page.tsx'
import { Loaded, Loading, Notice } from '../ui/states.tsx'
import { Badge, Status } from '../ui/status.tsx'
import { useWorkingCopy } from '../ui/working-copy.ts'
import { Deploy, Save, Webhooks } from './deploy.tsx'
import { ExecutionsPanel } from './executions.tsx'
import { WorkflowGraph } from './graph.tsx'
import { HistoryPanel } from './history.tsx'
import { Repair } from './repair.tsx'
import { newWorkflowKey } from './sections.ts'
import { Start } from './start.tsx'
import { TrialPanel } from './trial.tsx'

type Panel = 'findings' | 'trial' | 'executions' | 'history'

const parent = { href: '/workflows', label: 'Workflows' }

/** One line with no end would be taken for a file's path. */
const asText = (text: string) => (text.includes('\n') ? text : `${text}\n`)

function outcomesOf(steps: { node: string; items: number; how?: string }[], failed?: string) {
  const outcomes = new Map<string, Look['outcome']>()
  for (const { node, items, how } of steps) {
    const text = count(items, 'item')
    outcomes.set(node, how === 'stand-in' ? { tone: 'busy', text: `stand-in · ${text}` } : { tone: 'good', text })
  }
  return failed ? outcomes.set(failed, { tone: 'bad', text: 'failed' }) : outcomes
}

/** The graph and the findings of the text, a moment after each edit. */
function useReview(text: string) {
  const settled = useSettled(text)
  const input = settled.trim() ? { workflow: settled } : undefined
  const graph = useRead('workflow_graph', input, { ...fixed, ...steady }).data
  const check = useRead('workflow_validate', input, { ...fixed, ...steady })
  // A half-typed line leaves the last graph on show.
  const [drawn, setDrawn] = useState(graph)
  if (graph?.readable && graph !== drawn) setDrawn(graph)
  const findings = useMemo((): Finding[] => {
    const { issues = [], fixes = [] } = check.data ?? {}
    const lines = new Map(graph?.nodes.map(({ name, line }) => [name, line]))
    const all = [...issues, ...fixes.map((fix) => ({ ...fix, severity: 'warning' as const, repairable: true }))]
    return all.map((finding) => ({ ...finding, line: finding.line ?? lines.get(finding.node ?? '') }))
  }, [check.data, graph])
  return { graph: drawn, check, findings, isCurrent: settled === text && !check.isPlaceholderData }
}

function Studio({ saved }: { saved?: Output<'workflow_get'> }) {
  const id = saved?.workflowId ?? ''
  const copy = useWorkingCopy(newWorkflowKey + id, saved ?? { text: '' })
  const text = asText(copy.text)
  const { graph, check, findings, isCurrent } = useReview(text)
  const tally = findings.length > 0 && <Badge tone={worstOf(findings)}>{findings.length}</Badge>
  const panels = {
    findings: <>Findings {tally}</>,
    trial: 'Trial',
    ...(saved && { executions: 'Executions', history: 'History' }),
  }
  const [panel, setPanel] = useParam<Panel>('panel', 'findings', panels)
  const [node, setNode] = useParam('node')
  const [execution, setExecution] = useParam('execution')
  const [line, setLine] = useState<number>()
  const [dialog, setDialog] = useState<'repair' | 'deploy'>()
  const trial = useAction('workflow_trial', { inline: true })
  const convert = useAction('workflow_draft', { onDone: ({ draft }) => copy.change(draft) })
  const ran = useRead('execution_get', panel === 'executions' && execution ? { id: execution } : undefined).data
  const outcomes = useMemo(() => {
    if (ran) return outcomesOf(ran.steps, ran.diagnosis?.node)
    return panel === 'trial' && trial.data ? outcomesOf(trial.data.steps, trial.data.error?.node) : undefined
  }, [panel, ran, trial.data])

  const blank = !text.trim()
  const allowed = useMay('workflow_deploy')
  const close = () => setDialog(undefined)
  useShortcuts({ 'mod+s': () => copy.dirty && allowed && setDialog('deploy') })
  const select = (name: string | undefined, at = graph?.nodes.find((each) => each.name === name)?.line) => {
    setNode(name)
    setLine(at)
  }
  const replay = (executionId: string) => {
    setPanel('trial')
    trial.run({ workflow: text, execution: executionId })
  }
  const title = (!blank && graph?.name) || saved?.name || 'New workflow'
  const repaired = isCurrent ? check.data?.workflow : undefined

  const badges = (
    <>
      {saved && <Status of={saved.active ? 'active' : 'inactive'} />}
      {saved?.unpublished && <Status of="unpublished" label="An older version is live" />}
      {copy.dirty && <Status of="unsaved" label={saved ? 'Unsaved' : 'Not deployed'} />}
    </>
  )
  const actions = !blank && (
    <>
      {copy.dirty && <Discard copy={copy} />}
      <IconButton
        icon={Download}
        label="Download"
        onClick={() => download(`${title}.${graph?.form === 'json' ? 'json' : 'yaml'}`, text)}
      />
      {saved && /^https?:/.test(saved.url) && (
        <a className="button" href={saved.url} target="_blank" rel="noreferrer">
          <ExternalLink /> Open in n8n
        </a>
      )}
      {graph?.form === 'json' && (
        <Button icon={FileText} action={convert} onClick={() => convert.run({ workflow: text })}>
          Turn into a draft
        </Button>
      )}
      <Button icon={Wrench} disabled={!repaired} onClick={() => setDialog('repair')}>
        Repair
      </Button>
      <Button
        primary
        icon={Rocket}
        action={{ busy: false, allowed }}
        disabled={!copy.dirty}
        onClick={() => setDialog('deploy')}
      >
        {saved ? 'Save to n8n' : 'Deploy'}
      </Button>
    </>
  )

  return (
    <Page fill title={title} parent={parent} badges={badges} actions={actions}>
      <div className="studio">
        <CodeEditor
          label="Draft"
          hint="Paste a draft or n8n’s JSON here."
          text={copy.text}
          onChange={copy.change}
          marks={findings}
          line={line}
        />
        {blank ? (
          <Start onText={copy.change} />
        ) : (
          <div className="over-under">
            {graph ? (
              <WorkflowGraph graph={graph} findings={findings} outcomes={outcomes} selected={node} onSelect={select} />
            ) : (
              <div className="canvas blank">
                {check.isFetching ? <Loading /> : 'The graph appears once the text can be read.'}
              </div>
            )}
            <div className="panel">
              <Tabs label="Panel" options={panels} value={panel} onChange={setPanel} />
              <div className="pane stack">
                {saved && copy.dirty && saved.revision !== copy.revision && (
                  <Notice tone="warn">
                    This workflow has changed on n8n since you began to edit. Saving shows both.
                  </Notice>
                )}
                {panel === 'findings' && (
                  <Loaded query={check}>
                    {() => <Findings findings={findings} onChoose={(each) => select(each.node, each.line)} />}
                  </Loaded>
                )}
                {panel === 'trial' && (
                  <TrialPanel storeKey={id} text={text} trial={trial} node={node} onSelect={select} />
                )}
                {panel === 'executions' && saved && !execution && <Webhooks {...saved} />}
                {panel === 'executions' && (
                  <ExecutionsPanel workflowId={id} chosen={execution} onChoose={setExecution} onReplay={replay} />
                )}
                {panel === 'history' && <HistoryPanel id={id} />}
              </div>
            </div>
          </div>
        )}
      </div>
      {dialog === 'repair' && repaired && (
        <Repair copy={copy} repaired={repaired} findings={findings} onClose={close} />
      )}
      {dialog === 'deploy' &&
        (saved ? (
          <Save text={text} copy={copy} saved={saved} onClose={close} />
        ) : (
          <Deploy text={text} copy={copy} onClose={close} />
        ))}
    </Page>
  )
}

export default function StudioPage({ id }: { id: string }) {
  const saved = useRead('workflow_get', id ? { id, view: 'draft' } : undefined)
  if (!id || saved.data) return <Studio saved={saved.data} />
  return (
    <Page title="Workflow" parent={parent}>
      <Loaded query={saved}>{() => null}</Loaded>
    </Page>
  )
}
