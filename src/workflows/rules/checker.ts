import { GuardError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { loadCatalog } from '../catalog/load.ts'
import { checkWorkflow, findAll } from './check.ts'
import { rules } from './list.ts'
import { repairWorkflow } from './repair.ts'
import { rulesSettings } from './settings.ts'
import { didYouMean } from './suggest.ts'

/** Checking and repair with the workspace's catalogue and settings. */
export async function loadChecker(scope: Scope) {
  const off = scope.use(rulesSettings).disabledRules
  const unknown = off.find((name) => !rules.some(({ id }) => id === name))
  if (unknown !== undefined) {
    const ids = rules.map(({ id }) => id)
    throw new GuardError(`disabledRules names "${unknown}", which is no rule.${didYouMean(unknown, ids)}`)
  }
  const catalog = await loadCatalog(scope)
  return {
    find: (workflow: unknown) => findAll(workflow, catalog, { off }),
    check: (workflow: unknown) => checkWorkflow(workflow, catalog, { off }),
    repair: <T>(workflow: T) => repairWorkflow(workflow, catalog, { off }),
  }
}
