import { moveKey, renameKey } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { didYouMean, quote, respelt } from '../suggest.ts'
import { nodeSettings, workflowSettings } from './fields.ts'

const nodeFields = [
  'id',
  'name',
  'type',
  'typeVersion',
  'position',
  'parameters',
  'credentials',
  ...Object.keys(nodeSettings),
]
const exported = new Set([...nodeFields, 'color', 'createdAt', 'updatedAt', 'extendsCredential', 'customTelemetryTags'])

export const strayKey: Rule = {
  id: 'stray-key',
  severity: 'error',
  description:
    'A parameter or setting that stands in the wrong place, or a field that nodes do not have, is lost on deploy. ' +
    'The fields that a server adds to an export (id, versionId, createdAt and so on) are stripped, and draw nothing.',
  repair: 'Moves a parameter into "parameters" and a setting into "settings", and corrects letter case.',
  check({ data, all }, report) {
    for (const key of Object.keys(data).filter((key) => Object.hasOwn(workflowSettings, key))) {
      report({ path: [key] }, `${key} has no effect here. Move it into "settings".`, {
        fix: moveKey(data, key, data, ['settings', key], 'the settings'),
      })
    }
    for (const node of all) {
      for (const key in node.data) {
        if (exported.has(key) || node.data[key] === undefined) continue
        const place = within(node, key)
        if (node.view?.declared.has(key)) {
          report(place, `${key} has no effect here. Move it into "parameters".`, {
            fix: moveKey(node.data, key, node.data, ['parameters', key], 'the parameters'),
          })
        } else {
          const hint = didYouMean(key, nodeFields)
          report(place, `Nodes have no field ${quote(key)}.${hint || ' Remove it.'}`, {
            // Only a note can be lost without harm.
            severity: hint && !/^note/i.test(key) ? 'error' : 'warning',
            fix: renameKey(node.data, key, respelt(key, nodeFields)),
          })
        }
      }
    }
  },
}
