import { relative, sep } from 'node:path'
import { isPaused, type Latch, type LatchedTask, readLatch, taskOf } from '../latch.ts'
import { gateFiles, isWithin, projectOf, realPath } from '../project.ts'
import { editedBy, type HookEvent, shellTools, type Verdict } from './dialects.ts'
import { flowjigCommands, type Installation, reservedIn } from './reserved.ts'
import { gitChange, pathFrom, type Step, stepsOf, writtenBy } from './shell.ts'

// This runs before every edit and command, so whatever needs the database or git is loaded when it is needed.
const sessions = () => import('./sessions.ts')

const gateTool = /(?:^|[_:])(gate_start|gate_plan|gate_verify|memory_confirm)$/

function locked(latch: Latch, project: string, task?: LatchedTask): string {
  if (task?.waitsFor === 'memories')
    return `Call memory_confirm for task ${task.id} first. gate_status shows what it offers.`
  if (task?.waitsFor) {
    return `The plan of task ${task.id} is not approved yet. Show it to the person and end your turn: they approve it with \`flowjig gate approve ${task.id}\` in a terminal of their own.`
  }
  const other = latch.tasks.find((each) => each.project === project && !each.waitsFor)
  const resume = other ? ` If this is the work of task ${other.id}, call gate_start with that task instead.` : ''
  return `No approved plan covers this change. Call gate_start, then gate_plan; a small chore needs one line.${resume} Do not make the change another way.`
}

async function guardChanges(event: HookEvent, targets: string[], steps: Step[], { home }: Installation) {
  const paths = targets.map(realPath)
  const [project, data] = [projectOf(event.folder), realPath(home)]
  const isData = (path: string) => isWithin(data, path) && !(isWithin(data, project) && isWithin(project, path))
  if (paths.some(isData)) return 'Flowjig’s own data changes only through its tools.'
  const inside = paths.filter((path) => isWithin(project, path))
  if (inside.length === 0) return undefined
  const latch = readLatch(home)
  if (isPaused(latch, project)) return undefined
  const task = taskOf(latch, event.session, project)
  if (!task || task.waitsFor || !inside.every((path) => isWithin(task.project, path)))
    return locked(latch, project, task)

  const guarded = gateFiles.filter((file) => !task.names.includes(file))
  const names = inside.map((path) => relative(project, path).replaceAll(sep, '/'))
  // The folder of one, as in `rm -r .claude`, counts too, but not making it or copying into it.
  const removes = steps.some(({ program }) => /^(rm|mv|del|move|(re)?move-item)$/.test(program))
  const hit = guarded.find((file) => names.some((name) => file === name || (removes && file.startsWith(`${name}/`))))
  if (hit) return `${hit} sets the gate up. To change it, name it in the plan and have that approved.`
  const sweep = steps.map(gitChange).find((words) => /^(stash|clean|reset|checkout|restore)$/.test(words?.[0] ?? ''))
  const swept = sweep && (await import('./sweep.ts')).sweptBy(sweep, project, guarded)
  if (swept) return `This would take away ${swept}, which sets the gate up. Name the paths that you mean.`
  if (task.free) (await sessions()).takeUp(home, event.session, task.id)
  return undefined
}

async function beforeTool(event: HookEvent, installation: Installation): Promise<string | undefined> {
  const { tool, input, session, cwd } = event
  const edited = editedBy(event)?.map((path) => pathFrom(cwd, path))
  if (edited) return guardChanges(event, edited, [], installation)
  if (tool === 'ExitPlanMode') return (await import('./host-plan.ts')).checkHostPlan(installation.home, event)
  if (gateTool.test(tool)) {
    const task = typeof input.task === 'string' ? input.task : undefined
    if (task || tool.endsWith('gate_start')) (await sessions()).takeUp(installation.home, session, task)
  }
  if (!shellTools.test(tool)) return undefined

  const folder = [input.dir_path, input.workdir, input.working_directory].find((each) => typeof each === 'string')
  const steps = stepsOf(String(input.command ?? ''), pathFrom(cwd, folder ?? '.'))
  const reserved = await reservedIn(steps, installation)
  if (reserved) return reserved
  for (const command of steps.flatMap((step) => flowjigCommands(step, installation))) {
    const task = command.match(/^gate (?:plan|verify|start --task) (t\w+)/)?.[1]
    if (task) (await sessions()).takeUp(installation.home, session, task)
  }
  return guardChanges(event, [...new Set(steps.flatMap(writtenBy))], steps, installation)
}

export async function judge(event: HookEvent, installation: Installation): Promise<Verdict> {
  const { home } = installation
  if (event.kind === 'prompt') return (await import('./turns.ts')).beginTurn(home, event)
  if (event.kind === 'stop') return (await import('./turns.ts')).endTurn(home, event)
  if (event.kind !== 'before-tool') return undefined
  const refusal = await beforeTool(event, installation)
  return refusal ? { refuse: `Flowjig gate: ${refusal}` } : undefined
}
