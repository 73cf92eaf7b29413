import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { manifestSchema, readDocument } from '../../src/app/packs/manifest.ts'
import { appSettings } from '../../src/app/settings.ts'
import { projectSettings } from '../../src/gate/verification/commands.ts'
import { checkStructure } from '../../src/macros/check/structure.ts'
import { readMacro } from '../../src/macros/read.ts'
import { Jinja } from '../../src/macros/values/jinja.ts'
import { validateWorkflow } from '../../src/surfaces/sdk/index.ts'
import { readCases } from '../../src/workflows/trial/cases.ts'
import { app, folder } from '../harness.ts'
import { manual, ownSkills } from './pages.ts'

const pages = [...manual, ...ownSkills]

/** The YAML and JSON blocks that match, each with its page. */
function shown(pattern: RegExp): [string, string][] {
  const blocks = pages.flatMap(({ path, codeIn }) =>
    [...codeIn('yaml'), ...codeIn('json')].filter((code) => pattern.test(code)).map((code) => [path, code]),
  )
  if (blocks.length === 0) throw new Error(`No example matches ${pattern} any more.`)
  return blocks
}

const errorsIn = ({ issues }) => issues.filter(({ severity }) => severity === 'error')

describe('what the manual shows is valid', () => {
  test.for(shown(/^nodes:/m))('a draft in %s', async ([, draft]) => {
    expect(errorsIn(await validateWorkflow(draft))).toEqual([])
  })

  test.for(shown(/^(conditions|assignments):/))('parameters in %s', async ([, code]) => {
    for (const each of code.split(/^(?=\w)/m)) {
      const node = { [each.startsWith('conditions') ? 'filter' : 'set']: parse(each) }
      const nodes = { Start: 'manualTrigger', Get: { httpRequest: { url: 'https://shop.example.com' } }, Shown: node }
      const draft = { name: 'Shown', nodes, links: 'Start -> Get -> Shown' }
      expect(errorsIn(await validateWorkflow(JSON.stringify(draft)))).toEqual([])
    }
  })

  test.for(shown(/^steps:/m))('a macro in %s', ([, code]) => {
    const { macro, issues } = readMacro(code)
    expect([...issues, ...checkStructure(macro, new Jinja())]).toEqual([])
  })

  test.for(shown(/^- id:/))('steps in %s', ([, code]) => {
    const inputs = Object.fromEntries((code.match(/(?<=inputs\.)\w+/g) ?? []).map((name) => [name, { type: 'string' }]))
    const { macro, issues } = readMacro({ format: 1, inputs, steps: parse(code) })
    expect([...issues, ...checkStructure(macro, new Jinja())]).toEqual([])
  })

  test.for(shown(/^cases:/))('saved cases in %s', ([, code]) => {
    const { cases } = readCases(join(folder({ 'a.yaml': '', 'a.cases.yaml': code }), 'a.cases.yaml'))
    expect(cases).toHaveLength(parse(code).cases.length)
  })

  test.for(shown(/^---\nname:/))("a skill's front matter in %s", async ([, code]) => {
    const name = /^name: (.*)/m.exec(code)[1]
    const path = folder({ [`${name}/SKILL.md`]: `${code}\n1. Do it.\n` })
    expect(await app().invoke('skill_validate', { path })).toMatchObject({ valid: true })
  })

  test.for(shown(/^format: 1\nname:/))("a pack's manifest in %s", ([, code]) => {
    expect(readDocument(code, manifestSchema).name).toBe(parse(code).name)
  })

  test.for(shown(/^packs:/m))('a list of packs in %s', async ([, code]) => {
    const packLists = [join(folder({ 'packs.yaml': code }), 'packs.yaml')]
    expect((await app({ packLists }).invoke('pack_search')).packs).toHaveLength(parse(code).packs.length)
  })

  test.for(shown(/^\{\s*"gate"/))("a project's settings in %s", ([, code]) => {
    expect(projectSettings(folder({ 'flowjig.json': code }))).toMatchObject(JSON.parse(code).gate)
  })

  test.for(shown(/^\{\s+"(?!gate)/))('settings in %s', async ([, code]) => {
    const { runtime, invoke } = app({ home: folder({ 'config.json': code }) })
    const groups = [appSettings, ...runtime.capabilities.flatMap(({ settings = [] }) => settings)]
    const schemas = Object.assign({}, ...groups.map(({ schema }) => schema.shape))
    const { mcpServers = {}, ...settings } = JSON.parse(code)
    for (const [key, value] of Object.entries(settings)) expect(schemas[key]?.safeParse(value).success, key).toBe(true)
    const { upstreams } = await invoke('upstream_list')
    expect(upstreams.map(({ name }) => name)).toEqual(Object.keys(mcpServers))
    expect(upstreams.filter(({ state }) => state === 'failed')).toEqual([])
  })
})
