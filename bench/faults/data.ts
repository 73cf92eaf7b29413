import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { type JSONValue, jsonpatch } from 'json-p3'
import type { Workflow } from '../../src/workflows/workflow.ts'

export interface Sound {
  id: string
  workflow: Workflow
}

export interface Fault {
  kind: string
  node: string
  original: Sound
  workflow: Workflow
  patch: jsonpatch.OpObject[]
}

const linesOf = (path: string) =>
  gunzipSync(readFileSync(path))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** The sound workflows of a data folder, and each of its faults planted in a copy. */
export function readFaults(folder: string): { sound: Sound[]; faults: Fault[] } {
  const sound: Sound[] = linesOf(join(folder, 'workflows.jsonl.gz'))
  const byId = new Map(sound.map((each) => [each.id, each]))
  const faults = linesOf(join(folder, 'faults.jsonl.gz')).map(({ kind, node, workflow, patch }) => {
    const original = byId.get(workflow) as Sound
    const broken = jsonpatch.apply(patch, structuredClone(original.workflow) as unknown as JSONValue)
    return { kind, node, original, patch, workflow: broken as unknown as Workflow }
  })
  return { sound, faults }
}
