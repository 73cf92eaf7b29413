import { isAbsolute, relative, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { version } from '../../../platform/package.ts'
import type { Located } from '../issue.ts'
import { rules } from '../list.ts'

const levels = { error: 'error', warning: 'warning', info: 'note' }

/** Code scanning wants paths from the root of the repository, where CI runs. */
function uriOf(file: string): string {
  const path = relative('', file)
  return path.startsWith('..') || isAbsolute(path)
    ? pathToFileURL(file).href
    : path.split(sep).map(encodeURIComponent).join('/')
}

function resultOf({ rule, severity, message, source, node, path, line, column, endLine, endColumn }: Located) {
  const region = line && { region: { startLine: line, startColumn: column, endLine, endColumn } }
  const location = {
    physicalLocation: { artifactLocation: { uri: uriOf(source) }, ...region },
    logicalLocations: [{ fullyQualifiedName: [node, path].filter(Boolean).join('/') || source }],
  }
  const text = node ? `${node}: ${message}` : message
  return { ruleId: rule, level: levels[severity], message: { text }, locations: [location] }
}

/** The findings as a SARIF 2.1.0 log. */
export function sarifOf(issues: Located[]): Record<string, unknown> {
  const described = rules.map(({ id, description, severity }) => ({
    id,
    shortDescription: { text: description },
    defaultConfiguration: { level: levels[severity] },
  }))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Flowjig', version, rules: described } },
        columnKind: 'utf16CodeUnits',
        results: issues.map(resultOf),
      },
    ],
  }
}
