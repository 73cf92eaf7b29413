import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { withoutFence } from '../../platform/fence.ts'
import { readYaml } from '../../platform/yaml.ts'
import { jsonIn } from '../../workflows/n8n/json.ts'
import { packName } from './shapes.ts'

export const formatVersion = 1

/** Reads YAML or JSON that carries a `format`. In YAML every value is text, so that version 1.10 does not become 1.1. */
export function readDocument<Schema extends z.ZodType>(text: string, schema: Schema): z.output<Schema> {
  // JSON is YAML too, but a long list is read many times faster as JSON.
  const value = jsonIn(withoutFence(text)) ?? readYaml(text, { schema: 'failsafe' }).value ?? {}
  if (Number(Object(value).format) > formatVersion) {
    throw new FlowjigError('invalid', 'It was written for a newer Flowjig. Upgrade Flowjig to use it.')
  }
  const { data, error } = schema.safeParse(value)
  if (error) throw new FlowjigError('invalid', z.prettifyError(error).replaceAll('✖ ', '').replaceAll('\n  →', ''))
  return data
}

const upstream = z.strictObject({
  about: z.string().max(500).optional(),
  credentials: z.array(z.string().max(100)).optional(),
})

/** What a pack needs and does is worked out from its files. The manifest only adds what they cannot tell. */
export const manifestSchema = z.strictObject({
  format: z.literal([formatVersion, String(formatVersion)]).optional(),
  name: packName,
  version: z.string().max(40).optional(),
  description: z.string().min(1).max(500),
  author: z.string().optional(),
  license: z.string().optional(),
  upstreams: z.record(z.string(), upstream).default({}),
})

export type Manifest = z.output<typeof manifestSchema>
