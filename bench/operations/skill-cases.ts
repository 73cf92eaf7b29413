import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { newFolder } from '../macros/setup.ts'
import { fixed, shared, sized } from './case.ts'
import { many } from './samples.ts'
import { folder, type Site, skills } from './site.ts'

const query = 'migrate the invoice database'
const request = 'Rename the constant in file0.js'
const plan = 'Rename n to count in src/file0.js.'

const start = async ({ jig }: Site) => (await jig.call('gate_start', { request })).id
async function planned(site: Site): Promise<{ task: string }> {
  const task = await start(site)
  await site.jig.call('gate_plan', { task, plan })
  return { task }
}
async function worked(site: Site): Promise<{ task: string }> {
  const { id: task } = await site.jig.call('gate_approve', await planned(site))
  appendFileSync(join(site.project, 'src', 'file0.js'), `// ${task}\n`)
  return { task }
}
const memory = ({ unique }: Site) => ({ kind: 'fact' as const, text: `Prices are in cents since ${unique()}.` })
const proposed = async (site: Site) => ({ ids: [(await site.jig.call('memory_propose', memory(site))).id] })

async function pack(site: Site): Promise<{ name: string; source: string }> {
  const [name, source] = [site.unique(), newFolder()]
  const draft = [join(folder({ 'flow.yaml': site.newDraft() }), 'flow.yaml')]
  await site.jig.call('pack_make', { folder: source, name, description: 'Chores', draft })
  return { name, source }
}
async function install(site: Site): Promise<{ name: string }> {
  const { name, source } = await pack(site)
  await site.jig.call('pack_install', { source, yes: true })
  return { name }
}
const installed = shared(install)

/** Skills, the gate, packs and upkeep. */
export const skillCases = {
  skill_search: sized({ query }),
  skill_route: sized({ query }),
  skill_get: sized({ name: 'skill-7' }),
  skill_confirm: sized({ query, name: 'skill-7' }),
  skill_list: sized(),
  skill_add: sized(({ unique, scale }) => ({ source: skills(many(scale, unique)) })),
  skill_remove: fixed(async ({ jig, unique }) => {
    const name = unique()
    await jig.call('skill_add', { source: skills([name]) })
    return { name }
  }),
  skill_new: fixed(({ unique }) => ({ name: unique(), dir: newFolder() })),
  skill_validate: sized(({ skillFolder }) => ({ path: skillFolder })),
  skill_report: fixed(),
  skill_trail: fixed(),
  skill_forget: fixed(({ jig }) =>
    jig.call('skill_confirm', { query, name: 'skill-7' }).then(({ name }) => ({ name })),
  ),
  skill_file: fixed({ name: 'skill-7' }),
  skill_manifest: fixed({ name: 'skill-7' }),
  init: fixed(() => ({ client: ['claude'], project: newFolder() })),
  host_check: fixed(),
  gate_start: sized({ request }),
  gate_plan: fixed(async (site) => ({ task: await start(site), plan })),
  gate_approve: sized(planned),
  gate_reject: fixed(async (site) => ({ ...(await planned(site)), reason: 'Keep the name.' })),
  gate_status: sized(),
  gate_verify: sized(worked),
  gate_check: sized(),
  gate_close: fixed(planned),
  gate_pause: fixed({ minutes: 1 }),
  gate_resume: fixed(),
  gate_list: fixed(),
  gate_log: fixed(),
  memory_propose: fixed(memory),
  memory_keep: fixed(proposed),
  memory_forget: fixed(proposed),
  memory_confirm: fixed(async (site) => {
    await site.jig.call('memory_keep', await proposed(site))
    const { id, memories } = await site.jig.call('gate_start', { request: 'Show prices in cents' })
    return { task: id, accept: memories?.map(({ id }) => id) }
  }),
  memory_report: fixed(),
  memory_list: fixed(),
  pack_make: sized(({ unique }) => ({ folder: newFolder(), name: unique(), description: 'Chores', macro: ['macro0'] })),
  pack_search: sized({ query: 'backups' }),
  pack_show: fixed(async (site) => ({ source: (await pack(site)).source })),
  pack_install: sized(async (site) => ({ source: (await pack(site)).source, yes: true })),
  pack_update: fixed(async (site) => ({ ...(await installed(site)), yes: true })),
  pack_list: fixed(),
  pack_pin: fixed(installed),
  pack_unpin: fixed(installed),
  pack_remove: fixed(install),
  pack_draft: fixed(async (site) => ({ ...(await installed(site)), draft: 'flow' })),
  pack_deploy: fixed(async (site) => ({ ...(await installed(site)), draft: 'flow' })),
  doctor: fixed(),
  token_create: fixed(({ unique }) => ({ name: unique() })),
  token_list: fixed(),
  token_revoke: fixed(async ({ jig, unique }) => ({ id: (await jig.call('token_create', { name: unique() })).id })),
  audit_list: fixed(),
  audit_export: fixed(),
  metrics: fixed(),
  data_export: fixed(() => ({ path: join(newFolder(), 'data.jsonl') })),
}
