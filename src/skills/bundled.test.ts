import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { withSkills } from '../../test/skills.ts'
import { conflict } from './conflicts.ts'
import { installedSkills } from './library.ts'
import { readSkill } from './parse.ts'

const bundled = () => withSkills({}, { skillSources: ['bundled'] })

test('the library is valid, and no two of its skills do one job', async () => {
  const { invoke, context } = bundled()
  const path = fileURLToPath(new URL('../../skills', import.meta.url))
  const { checked, problems } = await invoke('skill_validate', { path })
  expect(problems).toEqual([])
  expect(checked).toBeGreaterThanOrEqual(48)
  const skills = [...(await installedSkills(context)).values()]
  expect(skills).toHaveLength(checked)
  for (const skill of skills) {
    expect(readSkill(skill.file).body.match(/^## .*/gm)).toEqual(['## Steps', '## Traps', '## Done when'])
    expect(skill.conflicts.filter((name) => !skills.some((other) => other.name === name))).toEqual([])
    expect(skills.filter((other) => conflict(skill, other)?.includes('same job'))).toEqual([skill])
  }
})

test("each tool that Flowjig's own skills name exists, and their example draft is sound", async () => {
  const { invoke, runtime, context } = bundled()
  const own = [...(await installedSkills(context)).values()].filter(({ category }) => category === 'flowjig')
  const text = own.map(({ file }) => readSkill(file).body).join('\n')
  const tools = text.match(/(?<=`)(workflow|node|execution|macro|record|run|upstream|gate|memory)_[a-z]+(?=`)/g)
  expect(tools.length).toBeGreaterThan(20)
  expect(tools.filter((name) => !runtime.operations.get(name)?.toolset)).toEqual([])
  const workflow = /```yaml\n(.*?)```/s.exec(text)[1].replace(/^ {3}/gm, '')
  expect(await invoke('workflow_validate', { workflow })).toMatchObject({ valid: true })
})
