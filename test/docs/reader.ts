import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFile } from '../../src/platform/files.ts'
import { folders } from '../../src/platform/folders.ts'
import { packageFolder } from '../../src/platform/package.ts'
import { app, folder } from '../harness.ts'
import { anthropicServer } from '../models.ts'
import { filesystemServer, homeWith } from '../upstreams.ts'
import { pageOf } from './pages.ts'

const example = (...path) => readFileSync(join(packageFolder, 'examples', ...path), 'utf8')
const yamlIn = (path) => pageOf(path).codeIn('yaml')

/** The id that the manual gives a deployed workflow. */
const someId = /^(4fKq8ZtY1cWm|Xk3fQ9aZ1bC7dE2g)$/

/** A reader of one page, who has the files, servers and workflows that the manual's examples speak of. */
export async function reader(n8n, { commands }) {
  const mentions = (pattern) => commands.some(({ words }) => words.some((word) => pattern.test(word)))
  const orders = () => n8n.draft({ Hook: n8n.hook(), Fetch: { httpRequest: { url: 'https://shop.example.com' } } })
  const order = orders()
  const project = folder({
    'order.yaml': order,
    'workflows/order.yaml': order,
    'orders.yaml': yamlIn('docs/drafts.md')[0],
    'export.json': JSON.stringify(await app().invoke('workflow_compile', { workflow: order })),
    'stock-alert.yaml': example('workflows', 'stock-alert.yaml'),
    'notes/a.txt': 'A',
    'srv/notes/a.txt': 'A',
    'srv/plans/a.txt': 'A',
    'srv/backup/.keep': '',
    'skillflow-mcp/data/registry/servers.json': '{"servers": {}}',
    '.agents/skills/release-notes/SKILL.md': '---\nname: release-notes\ndescription: Write release notes.\n---\nDo.',
    'shared/flowjig-pack.yaml': 'format: 1\nname: office\ndescription: Office chores',
    'shared/drafts/stock-alert.yaml': order,
    'node_modules/.keep': '',
  })
  symlinkSync(packageFolder, join(project, 'node_modules', 'flowjig'), 'junction')

  // The n8n is shared with other tests, so each workflow gets a name and a webhook path of its own.
  const workflows = join(project, 'examples', 'workflows')
  cpSync(join(packageFolder, 'examples'), dirname(workflows), { recursive: true })
  for (const name of readdirSync(workflows)) {
    const draft = example('workflows', name).replace(/(?<=^name: ).*|flowjig-demo/gm, () => n8n.unique())
    writeFile(join(workflows, name), draft)
  }

  const home = homeWith({ files: filesystemServer(project) })
  const macros = {
    backup: example('macros', 'backup.yaml'),
    backup_first_txt: `inputs: { from: { type: string }, to: { type: string } }\nsteps:\n${yamlIn('docs/macros.md')[0]}`,
    report: JSON.stringify({
      name: n8n.unique(),
      inputs: { team: { type: 'string' } },
      steps: [{ id: 'team', value: '$inputs.team' }],
    }),
  }
  for (const [id, macro] of Object.entries(macros)) writeFile(join(home, 'macros', `${id}.yaml`), macro)

  const { invoke, context } = app({ home, ...n8n.options })
  const deployed = mentions(someId) && (await invoke('workflow_deploy', { workflow: order }))
  if (mentions(/^pack$/)) await invoke('pack_install', { source: join(project, 'shared'), yes: true })
  if (mentions(/^runs$/)) await invoke('macro_run', { id: 'report', input: { team: 'sales' } })

  const model = await anthropicServer(Array.from({ length: 10 }, orders))
  const user = folder({ '.cursor/mcp.json': JSON.stringify({ mcpServers: { notes: filesystemServer(project) } }) })
  const env = {
    ...Object.fromEntries(['HOME', 'USERPROFILE', 'APPDATA', 'XDG_CONFIG_HOME'].map((name) => [name, user])),
    ...n8n.env,
    ...model.env,
    FLOWJIG_HOME: home,
    FLOWJIG_CACHE: context.use(folders).cache,
  }
  const srv = join(project, 'srv').replaceAll('\\', '/')
  return {
    cwd: project,
    env,
    /** A word of an example, with this reader's own id or folder in it. */
    own: (word) => word.replace(someId, deployed.workflowId).replaceAll('/srv', srv),
  }
}
