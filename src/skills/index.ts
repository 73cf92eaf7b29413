import type { Capability } from '../core/capability.ts'
import { skillAdd, skillForget, skillList, skillNew, skillRemove } from './manage.ts'
import { skillConfirm, skillGet, skillRoute, skillSearch, skillValidate } from './operations.ts'
import { skillReport, skillTrail } from './reports.ts'
import { instructions, resources, skillFile, skillManifest, skillsOverMcp } from './resources.ts'
import { skillSettings } from './settings.ts'

export const skillsCapability = {
  toolset: 'skills',
  operations: [
    skillSearch,
    skillRoute,
    skillGet,
    skillConfirm,
    skillList,
    skillAdd,
    skillRemove,
    skillNew,
    skillValidate,
    skillReport,
    skillTrail,
    skillForget,
    skillFile,
    skillManifest,
  ],
  settings: [skillSettings],
  resources,
  extensions: [skillsOverMcp],
  instructions,
} satisfies Capability
