import { fileURLToPath } from 'node:url'
import { writeFile } from '../src/platform/files.ts'
import { referencePages } from './reference/pages.ts'

for (const [path, text] of referencePages()) writeFile(fileURLToPath(new URL(`../${path}`, import.meta.url)), text)
