import { z } from 'zod'

export const sources = ['bundled', 'build', 'deploy', 'n8n-template', 'folder', 'n8n'] as const

export const mode = z
  .enum(['direct', 'reference', 'scratch'])
  .describe('Whether an entry answers nearly the same request, a similar one, or neither.')

const counts = z.record(z.string(), z.number())

/** What is stored beside a workflow. */
const storedEntry = z.object({
  id: z.string(),
  name: z.string(),
  request: z.string().optional().describe('The latest request that it answered.'),
  otherRequests: z.array(z.string()).optional(),
  description: z.string().optional(),
  sourceKind: z.enum(sources),
  origin: z.string().optional().describe('Its file, its template or its page in n8n.'),
  createdAt: z.string(),
  nodes: z.array(z.string()).describe('Its fingerprint: each type, as `type:operation` where it has operations.'),
  cluster: z.string().describe('Its triggers and apps.'),
  credentialsNeeded: z.array(z.object({ service: z.string(), credentialType: z.string(), description: z.string() })),
  deploys: z.number(),
  workflowId: z.string().optional().describe('Of its last deploy.'),
  trial: z.object({ ok: z.boolean(), error: z.string().optional() }).optional().describe('Its last trial.'),
  build: z
    .object({
      mode,
      attempts: z.number(),
      failedRules: counts.describe('By rule, in how many attempts.'),
      sources: z.array(z.string()).describe('The entries that its prompt showed.'),
      topScore: z.number().optional(),
    })
    .optional(),
})

const outcomes = z.object({
  retrievals: z.number().describe('The prompts for which it was among the best three.'),
  direct: z.number().describe('The builds that were shown it as a direct match.'),
  reference: z.number(),
  firstTry: z.number().describe('How many of those builds were right at the first attempt.'),
  meanAttempts: z.number().optional(),
  failedRules: counts.describe('By rule, in how many of those builds.'),
})

export const entry = storedEntry.extend({ outcomes })

export const match = entry.extend({
  score: z.number().describe('From 0 to 1.'),
  mode,
  signals: z.object({
    text: z.number(),
    nodes: z.number(),
    outcome: z.number(),
    deploys: z.number(),
    cluster: z.number(),
  }),
})

const pattern = z.object({
  rule: z.string(),
  state: z.enum(['draft', 'confirmed', 'resolved']),
  regressed: z.boolean().describe('Whether it came back after it was resolved.'),
  score: z.number().describe('confidence × impact × recency × (1 + stickinessBoost)'),
  confidence: z.number().describe('The share of builds in which it failed.'),
  impact: z.number().describe('1 where it always cost an attempt, 0.5 where it never did.'),
  recency: z.number().describe('Halves each 14 days after its last failure.'),
  stickinessBoost: z.number().describe('Up to 0.5, by how often the next attempt failed it again.'),
  failures: z.number().describe('In how many builds.'),
  cleanBuilds: z.number().describe('Since its last failure.'),
  lastFailedAt: z.string(),
  resolvedAt: z.string().optional(),
  example: z.string().describe('Its commonest finding.'),
  warned: z.object({ builds: z.number(), passed: z.number() }).describe('The builds that were warned of it.'),
  inPrompt: z.boolean(),
})

export const historyPoint = z.object({
  time: z.string(),
  builds: z.number(),
  firstTryRate: z.number(),
  draft: z.number(),
  confirmed: z.number(),
  resolved: z.number(),
  regressed: z.number(),
})

export const analysis = z.object({
  version: z.literal(1),
  days: z.number(),
  builds: z.number(),
  firstTryRate: z.number(),
  meanAttempts: z.number(),
  attemptsPerBuild: counts.describe('By number of attempts, how many builds.'),
  patterns: z.array(pattern).describe('Regressions, then confirmed, draft and resolved ones, each by score.'),
  coOccurrence: z.array(z.object({ rules: z.array(z.string()), builds: z.number() })),
})

const reasons = ['code', 'command', 'ssh', 'secret', 'errors', 'unreadable', 'unavailable'] as const

export const seeded = z.object({
  read: z.number(),
  added: z.number(),
  known: z.number().describe('Already in the library, or judged by an earlier run.'),
  leftOut: z.partialRecord(z.enum(reasons), z.number()),
})

export type Mode = z.output<typeof mode>
export type StoredEntry = z.output<typeof storedEntry>
export type Outcomes = z.output<typeof outcomes>
export type Entry = z.output<typeof entry>
export type Match = z.output<typeof match>
export type Pattern = z.output<typeof pattern>
export type HistoryPoint = z.output<typeof historyPoint>
export type Analysis = z.output<typeof analysis>
export type Reason = (typeof reasons)[number]
export type Seeded = z.output<typeof seeded>
