#!/usr/bin/env node
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type HookEvent, readEvent, replyFor, type Verdict } from '../../gate/hook/dialects.ts'
import { judge } from '../../gate/hook/guard.ts'
import { hostNames } from '../../gate/project.ts'

// A host starts this before every edit, so it is a program apart from the command line, and loads almost nothing.
const { readFileSync, writeSync } = process.getBuiltinModule('node:fs')

async function usualHome(): Promise<string> {
  const [{ folders }, { defaultWorkspace }, { Services }] = await Promise.all([
    import('../../platform/folders.ts'),
    import('../../core/caller.ts'),
    import('../../core/services.ts'),
  ])
  return new Services({}).scope(defaultWorkspace).use(folders).home
}

async function grantedIn(home: string) {
  const [{ appSettings }, { scopeIn }] = await Promise.all([
    import('../../app/settings.ts'),
    import('../../gate/hook/sessions.ts'),
  ])
  return scopeIn(home).use(appSettings).allow
}

async function afterPlanMode(event: HookEvent, home: string): Promise<Verdict> {
  const [{ createRuntime }, { localCaller }, { adoptHostPlan }] = await Promise.all([
    import('../../app/app.ts'),
    import('../../core/caller.ts'),
    import('../../gate/hook/host-plan.ts'),
  ])
  const runtime = createRuntime({ home })
  const person = runtime.context({ caller: localCaller('person', 'Claude Code plan mode') })
  return adoptHostPlan(home, event, person).finally(() => runtime.close())
}

async function main([name, pinnedHome]: string[]): Promise<void> {
  const host = hostNames.find((each) => each === name)
  if (!host)
    throw new Error(`Usage: flowjig-hook <${hostNames.join('|')}> [data folder], with the event on standard input`)
  const event = readEvent(host, Object(JSON.parse(readFileSync(0, 'utf8').replace(/^\uFEFF/, ''))))
  const home = pinnedHome ?? (await usualHome())
  const approves = host === 'claude' && event.kind === 'after-tool' && event.tool === 'ExitPlanMode'
  const installation = { home, dist: dirname(fileURLToPath(import.meta.url)), granted: () => grantedIn(home) }
  const verdict = await (approves ? afterPlanMode(event, home) : judge(event, installation)).catch((error) => {
    // A gate that cannot tell stays shut. A turn is never held up by its faults.
    const message = `Flowjig gate: ${error.message} \`flowjig doctor\` may say more.`
    if (event.kind === 'before-tool') return { refuse: message }
    return event.kind === 'stop' ? { tell: message } : undefined
  })
  const reply = replyFor(host, event.kind, verdict)
  if (reply) writeSync(1, JSON.stringify(reply))
}

main(process.argv.slice(2)).catch((error) => {
  console.error(`Flowjig gate: ${error.message}`)
  process.exitCode = 1
})
