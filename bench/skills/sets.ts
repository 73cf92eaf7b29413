import { createHash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '../../src/platform/files.ts'
import { readSkill } from '../../src/skills/parse.ts'
import { scan } from '../../src/skills/scan.ts'

export interface Entry {
  name: string
  description: string
  body: string
}

export interface Request {
  query: string
  /** Any of these is right. */
  right: string[]
  /** Never looked at while the ranking was tuned. */
  heldOut: boolean
}

const jsonLines = <T>(path: string): T[] =>
  readText(path)
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))

/** Reads lines of `{query, skill}`. Every second one is held out. */
export const requestsIn = (path: string): Request[] =>
  jsonLines<{ query: string; skill: string }>(path).map(({ query, skill }, at) => ({
    query,
    right: [skill],
    heldOut: at % 2 === 1,
  }))

const skillsIn = (folder: string): Entry[] =>
  scan(folder).found.flatMap(({ file }) => {
    try {
      return [readSkill(file)]
    } catch {
      return []
    }
  })

export const toolE = (folder: string) => ({
  skills: jsonLines<Entry>(join(folder, 'skills.jsonl')),
  requests: requestsIn(join(folder, 'queries.jsonl')),
})

const inside = (folder: string) => readdirSync(folder).map((name) => join(folder, name))
const isOdd = (text: string) => createHash('sha256').update(text).digest().readUInt8() % 2 === 1

/**
 * The tasks of SWE-Skills-Bench and SkillsBench, among their skills and those of other libraries.
 * A skill's tasks resemble each other, so all of them fall on one side of the split.
 */
export function longRequests(swe: string, skillsBench: string, libraries: string[]) {
  const skills: Entry[] = []
  const requests: Request[] = []
  const add = (key: string, own: Entry[], texts: string[]) => {
    skills.push(...own)
    for (const text of own.length > 0 ? texts.filter(existsSync) : []) {
      requests.push({ query: readText(text), right: own.map(({ name }) => name), heldOut: isOdd(key) })
    }
  }
  for (const name of readdirSync(join(swe, 'skills'))) {
    const tasks = inside(join(swe, 'tasks')).map((batch) => join(batch, `${name}.md`))
    add(name, skillsIn(join(swe, 'skills', name)), tasks)
  }
  for (const name of readdirSync(join(skillsBench, 'tasks'))) {
    const task = join(skillsBench, 'tasks', name)
    add(name, skillsIn(join(task, 'environment', 'skills')), [join(task, 'instruction.md')])
  }
  skills.push(...libraries.flatMap(skillsIn))
  return { skills: [...new Map(skills.toReversed().map((skill) => [skill.name, skill])).values()], requests }
}
