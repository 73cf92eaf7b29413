import type { Rule } from './rule.ts'
import { scriptRules } from './scripts/index.ts'

/** In the order of repair: a rule may count on what those before it have mended. */
export const rules: Rule[] = [...scriptRules]
