import type { Prompt } from '../core/capability.ts'

/** The same words go into instruction files, the server's instructions, a resource and a prompt. */
export const rules = `Flowjig's gate: plan before editing, proof before "done". Reading and explaining need no plan.
1. Before changing any file, call gate_start with the person's request, and do what its "Next" line says.
2. Give gate_plan the plan: one line for a small chore. Only the person can approve it. If they have not, show it and end your turn.
3. Edit only once the task is ready, and never get round a refused edit through the shell.
4. After the last edit call gate_verify. Say that the work is done only if it passed; otherwise say what fails.`

const task = { name: 'task', description: 'The task’s id, if several are open.' }
const named = (id?: string) => (id ? `the task ${id}` : 'the task that you are working on')

export const prompts: Prompt[] = [
  { name: 'gate', description: 'Work under the gate’s rules from here on.', text: () => rules },
  {
    name: 'plan',
    description: 'Plan a change and put the plan to me for approval.',
    arguments: [{ name: 'request', description: 'What to change. Without it, what we just discussed.' }],
    text: ({ request }) =>
      `Call gate_start for ${request ? 'the request below' : 'what we just discussed'}, and do what it says next. Read the code before you plan. Give gate_plan the files that will change, the steps, and commands that would fail if the change were wrong. Edit nothing until the task is ready.${request ? `\n\n${request}` : ''}`,
  },
  {
    name: 'verify',
    description: 'Run the approved checks and report the evidence.',
    arguments: [task],
    text: ({ task }) =>
      `Call gate_verify for ${named(task)}. If a command fails, fix the cause, never the check, and verify again; after three failures, stop and tell me. Report each command with its result, and say what the commands do not cover.`,
  },
  {
    name: 'review',
    description: 'Review the changes against the approved plan.',
    arguments: [task],
    text: ({ task }) =>
      `Call gate_status for ${named(task)} to get its plan and evidence, then read the whole diff. Change nothing. Report, worst first and each with its file and line: faults, steps of the plan that are missing, changes that the plan does not cover, and behaviour that no test checks. Say whether the evidence is current.`,
  },
]
