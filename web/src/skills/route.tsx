import { Route as RouteIcon, ThumbsUp } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { fixed, useAction, useRead } from '../api/hooks.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Form, TextField } from '../ui/fields.tsx'
import { words } from '../ui/format.ts'
import { useParam } from '../ui/hooks.ts'
import { Card, Page } from '../ui/page.tsx'
import { Loaded, Notice } from '../ui/states.tsx'
import { Badge } from '../ui/status.tsx'
import { Table } from '../ui/table.tsx'
import { toast } from '../ui/toasts.tsx'
import { sections } from './sections.ts'

function Decision({ query }: { query: string }) {
  const confirm = useAction('skill_confirm', { onDone: ({ name }) => toast(`Such requests now lean towards ${name}.`) })
  return (
    <Loaded query={useRead('skill_route', { query }, fixed)}>
      {({ mode, fits, skills, penalties, rules, why }) => (
        <Card
          title={fits ? 'The agent would load' : 'No skill fits'}
          aside={<Badge tone="busy">{words(mode)} mode</Badge>}
        >
          <p className="muted">{why}</p>
          {skills.length > 0 && (
            <Table
              label="Skills, in order"
              rows={skills}
              keyOf={({ name }) => name}
              columns={[
                {
                  head: 'Skill',
                  look: 'main',
                  cell: (skill) => (
                    <>
                      <Link href={`/skills?name=${encodeURIComponent(skill.name)}`}>{skill.name}</Link>
                      <p className="muted">{skill.why}</p>
                    </>
                  ),
                },
                {
                  head: 'Role',
                  cell: ({ role }) => <Badge tone={role === 'main' ? 'good' : 'plain'}>{words(role)}</Badge>,
                },
                { head: 'Score', look: 'number minor', cell: ({ score }) => (score > 0 ? score.toFixed(2) : '–') },
                {
                  head: 'Actions',
                  look: 'actions',
                  cell: ({ name }) => (
                    <IconButton
                      icon={ThumbsUp}
                      label={`${name} is the right one`}
                      action={confirm}
                      onClick={() => confirm.run({ query, name })}
                    />
                  ),
                },
              ]}
            />
          )}
          {penalties.map((each) => (
            <Notice key={each.name + each.why} tone="plain">{`${each.name} was marked down: ${each.why}`}</Notice>
          ))}
          <small>Each of these outranks the next: {rules.join('; ')}.</small>
        </Card>
      )}
    </Loaded>
  )
}

export default function TryRoute() {
  const [query, setQuery] = useParam('request')
  const [typed, setTyped] = useState(query)
  return (
    <Page title="Skills" sections={sections}>
      <Form className="card with-action" onSubmit={() => setQuery(typed.trim())}>
        <TextField
          label="A request, as you would give it to an agent"
          hint="See which skills it would be sent to, in which order, and why."
          placeholder="The checkout test fails one time in ten"
          required
          value={typed}
          onChange={setTyped}
        />
        <Button primary type="submit" icon={RouteIcon}>
          Route
        </Button>
      </Form>
      {query && <Decision query={query} />}
    </Page>
  )
}
