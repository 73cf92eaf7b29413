import type { Rule } from '../rule.ts'

/** The rules on expressions, Code and the flow of data. */
export const scriptRules: Rule[] = []
