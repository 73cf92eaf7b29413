import { ChartNoAxesCombined } from 'lucide-react'
import { steady, useRead } from '../api/hooks.ts'
import { count, number } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Page, Stat, Tabs } from '../ui/page.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { Ago, Prose } from '../ui/text.tsx'
import { sections } from './sections.ts'

const spans = { 7: '7 days', 30: '30 days', 90: '90 days' }
const states = {
  draft: <Badge>Seen</Badge>,
  confirmed: <Badge tone="warn">Confirmed</Badge>,
  resolved: <Badge tone="good">Resolved</Badge>,
}

export default function Patterns() {
  const [days, setDays] = useParam('days', '30', spans)
  return (
    <Page
      title="Workflows"
      sections={sections}
      actions={<Tabs look="segments" label="Time span" options={spans} value={days} onChange={setDays} />}
    >
      <Loaded query={useRead('library_patterns', { days: Number(days) }, steady)}>
        {({ builds, firstTryRate, meanAttempts, patterns, coOccurrence }) =>
          builds === 0 ? (
            <Empty icon={ChartNoAxesCombined} title="No builds in this time">
              Describe a workflow, or have your agent write one. Flowjig notes the mistakes that models repeat, and
              warns of them in later prompts.
            </Empty>
          ) : (
            <>
              <dl className="stats">
                <Stat label="Builds" value={number(builds)} note={`in ${days} days`} />
                <Stat label="Right at once" value={`${Math.round(firstTryRate * 100)}%`} note="at the first attempt" />
                <Stat label="Attempts" value={number(meanAttempts)} note="for each build" />
                <Stat
                  label="Patterns"
                  value={patterns.length}
                  note={`${patterns.filter(({ inPrompt }) => inPrompt).length} warned of in prompts`}
                />
              </dl>
              {patterns.length > 0 && (
                <Table
                  label="Patterns"
                  rows={patterns}
                  keyOf={({ rule }) => rule}
                  columns={[
                    {
                      head: 'Mistake',
                      look: 'main',
                      cell: ({ rule, example, inPrompt }) => (
                        <>
                          <strong>{rule}</strong> {inPrompt && <Badge tone="busy">In prompts</Badge>}
                          <p className="muted">
                            <Prose>{example}</Prose>
                          </p>
                        </>
                      ),
                    },
                    {
                      head: 'State',
                      cell: ({ state, regressed }) => (regressed ? <Badge tone="bad">Came back</Badge> : states[state]),
                    },
                    { head: 'Builds', look: 'number', cell: ({ failures }) => failures },
                    { head: 'Score', look: 'number minor', cell: ({ score }) => score.toFixed(2) },
                    { head: 'Last seen', look: 'minor', cell: ({ lastFailedAt }) => <Ago time={lastFailedAt} /> },
                  ]}
                />
              )}
              {coOccurrence.length > 0 && (
                <Card title="Made together">
                  {coOccurrence.map(({ rules, builds }) => (
                    <p key={rules.join()}>
                      {rules.join(' and ')} <small>in {count(builds, 'build')}</small>
                    </p>
                  ))}
                </Card>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  )
}
