import { writeFileSync } from 'node:fs'
import { z } from 'zod'
import { macroSchema } from '../src/macros/format.ts'

const path = new URL('../schemas/macro.schema.json', import.meta.url)
writeFileSync(path, `${JSON.stringify(z.toJSONSchema(macroSchema), null, 2)}\n`)
