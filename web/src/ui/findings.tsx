// biome-ignore-all lint/suspicious/noArrayIndexKey: two findings can be alike in every field
import { Notice, toneIcons } from './states.tsx'
import { Badge, type Tone, toneOf } from './status.tsx'
import { Prose } from './text.tsx'

export interface Finding {
  severity: 'error' | 'warning' | 'info'
  message: string
  /** The node or step that it is about. */
  node?: string
  line?: number
  rule?: string
  repairable?: boolean
}

const maxShown = 200

export function worstOf(findings: Finding[]): Tone {
  const has = (wanted: string) => findings.some(({ severity }) => severity === wanted)
  return toneOf(['error', 'warning', 'info'].find(has) ?? 'ok')
}

export function byNode(findings: Finding[]): Map<string | undefined, Finding[]> {
  const groups = new Map<string | undefined, Finding[]>()
  for (const finding of findings) groups.set(finding.node, [...(groups.get(finding.node) ?? []), finding])
  return groups
}

export function Findings({ findings, onChoose }: { findings: Finding[]; onChoose?(finding: Finding): void }) {
  if (findings.length === 0) return <Notice tone="good">The checks find nothing wrong.</Notice>
  return (
    <ul className="findings" aria-label="Findings">
      {findings.slice(0, maxShown).map((finding, at) => {
        const { severity, message, node, line, rule, repairable } = finding
        const Icon = toneIcons[toneOf(severity)]
        const place = node ?? (line && `Line ${line}`)
        return (
          <li key={at} className={toneOf(severity)}>
            <Icon role="img" aria-label={severity} />
            <div>
              {place && onChoose && (
                <button type="button" className="link" onClick={() => onChoose(finding)}>
                  {place}:
                </button>
              )}{' '}
              <Prose>{message}</Prose> {rule && <small>{rule}</small>}
            </div>
            {repairable && <Badge tone="busy">Repairable</Badge>}
          </li>
        )
      })}
      {findings.length > maxShown && <li>and {findings.length - maxShown} more</li>}
    </ul>
  )
}
