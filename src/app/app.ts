import type { z } from 'zod'
import { type Caller, defaultWorkspace, localCaller } from '../core/caller.ts'
import { Runtime } from '../core/runtime.ts'
import type { Options } from '../core/services.ts'
import { gateCapability } from '../gate/index.ts'
import { gatewayCapability } from '../gateway/index.ts'
import { macrosCapability } from '../macros/index.ts'
import { skillsCapability } from '../skills/index.ts'
import { catalogCapability } from '../workflows/catalog/index.ts'
import { changeCapability } from '../workflows/change/index.ts'
import { draftCapability } from '../workflows/draft/index.ts'
import { generateCapability } from '../workflows/generate/index.ts'
import { libraryCapability } from '../workflows/library/index.ts'
import { n8nCapability } from '../workflows/n8n/index.ts'
import { rulesCapability } from '../workflows/rules/index.ts'
import { trialCapability } from '../workflows/trial/index.ts'
import { adminCapability } from './admin/index.ts'
import { doctorCapability } from './doctor.ts'
import { joinsCapability } from './joins/index.ts'
import { packsCapability } from './packs/index.ts'
import { appSettings } from './settings.ts'

/** In the order that help and tool lists show them. */
const capabilities = [
  generateCapability,
  catalogCapability,
  draftCapability,
  rulesCapability,
  trialCapability,
  n8nCapability,
  changeCapability,
  libraryCapability,
  macrosCapability,
  joinsCapability,
  gatewayCapability,
  skillsCapability,
  gateCapability,
  packsCapability,
  doctorCapability,
  adminCapability,
]

type Declared = (typeof capabilities)[number]['operations'][number]

/** The declared operations, by name. */
export type Operations = { [Each in Declared as Each['name']]: Each }

type Group = Extract<(typeof capabilities)[number], { settings: unknown }>['settings'][number] | typeof appSettings
type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never

/** Every setting, as a program may pass it. */
export type Settings = Partial<Merged<z.input<Group['schema']>>>

export const createRuntime = (options: Options = {}): Runtime =>
  new Runtime({ capabilities, options, granted: (scope) => scope.use(appSettings).allow })

/** A caller on this machine, who may work in any workspace. */
export const callerHere = (kind: Caller['kind'], name: string, workspace = process.env.FLOWJIG_WORKSPACE): Caller => ({
  ...localCaller(kind, name),
  workspace: workspace || defaultWorkspace,
})
