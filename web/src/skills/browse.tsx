import { BookOpen } from 'lucide-react'
import { useState } from 'react'
import { steady, useRead } from '../api/hooks.ts'
import { Button, Copyable } from '../ui/button.tsx'
import { SearchBox, Select } from '../ui/fields.tsx'
import { count } from '../ui/format.ts'
import { useParam, useSettled } from '../ui/hooks.ts'
import { Card, Page } from '../ui/page.tsx'
import { Empty, Loaded, Notice } from '../ui/states.tsx'
import { Picker } from '../ui/table.tsx'
import { Block } from '../ui/text.tsx'
import { sections } from './sections.ts'

function Skill({ name, description }: { name: string; description?: string }) {
  const [place, setPlace] = useState<{ file?: string; offset?: number }>({})
  return (
    <Card title={name}>
      {description && <p className="muted">{description}</p>}
      <Loaded query={useRead('skill_get', { name, maxTokens: 20_000, ...place }, steady)}>
        {({ file, files, content, nextOffset }) => (
          <>
            {files.length > 0 && (
              <Select
                label="File"
                options={Object.fromEntries(['SKILL.md', ...files].map((each) => [each, each]))}
                value={file}
                onChange={(next) => setPlace({ file: next })}
              />
            )}
            <Block className="whole">{content}</Block>
            {nextOffset !== undefined && (
              <Button onClick={() => setPlace({ file, offset: nextOffset })}>Read on</Button>
            )}
          </>
        )}
      </Loaded>
    </Card>
  )
}

export default function Browse() {
  const [typed, setTyped] = useParam('query')
  const [chosen, choose] = useParam('name')
  const query = useSettled(typed.trim(), 150)
  const all = useRead('skill_list', { limit: 1000 })
  const found = useRead('skill_search', query ? { query, limit: 20 } : undefined, steady)
  return (
    <Page title="Skills" sections={sections}>
      <Loaded query={all}>
        {({ skills: every, total, problems }) => {
          const skills = (query && found.data?.skills) || every
          const name = chosen || skills[0]?.name
          return total === 0 ? (
            <Empty
              icon={BookOpen}
              title="No skills are installed"
              actions={<Copyable text="flowjig skill new my-skill" />}
            >
              A skill is a folder with a SKILL.md. Start one with:
            </Empty>
          ) : (
            <>
              <SearchBox label={`Search ${count(total, 'skill')}`} value={typed} onChange={setTyped} />
              {problems.slice(0, 3).map(({ path, message }) => (
                <Notice key={path + message} tone="warn">{`${path}: ${message}`}</Notice>
              ))}
              {skills.length === 0 && <Notice tone="plain">No skill fits. Try other words.</Notice>}
              <div className="split">
                <Picker label="Skills" items={skills} keyOf={(skill) => skill.name} chosen={name} onChoose={choose}>
                  {(skill) => (
                    <>
                      <strong>{skill.name}</strong>
                      <small>{[skill.category, skill.source].filter(Boolean).join(' · ')}</small>
                    </>
                  )}
                </Picker>
                {name && (
                  <Skill key={name} name={name} description={every.find((skill) => skill.name === name)?.description} />
                )}
              </div>
            </>
          )
        }}
      </Loaded>
    </Page>
  )
}
