import { everydayTopics } from './everyday-topics.ts'
import { softwareTopics } from './software-topics.ts'
import { termOf } from './terms.ts'

function byTerm(): Map<string, string[]> {
  const topics = new Map<string, string[]>()
  for (const line of (everydayTopics + softwareTopics).split('\n').filter(Boolean)) {
    const words = line.split(' ')
    const topic = `#${words[0]}-${words[1]}`
    for (const term of new Set(words.map(termOf))) topics.set(term, [...(topics.get(term) ?? []), topic])
  }
  return topics
}

/** Made on first use, as most indexes have no topical field. */
let topics: Map<string, string[]> | undefined

/** The topics that a term is about, each as a term that no word can be. */
export function topicsOf(term: string): string[] {
  topics ??= byTerm()
  return topics.get(term) ?? []
}

export const isTopic = (term: string): boolean => term.startsWith('#')

const vague = new Set(
  `able actually additionally already always anyone anything appreciate around assist assistance available based best better
  both certain comprehensive consider could current currently day detail different each easy else enough even ever every
  exactly example few first get give go going good great hello help hey hi include information instead interested keep kind
  kindly know last let like little look lot many maybe more most much must need never new next no not now off one only
  other out over own particular possible prefer provide put quick quite really recommend recommendation regarding related
  relevant request require right same say see seem several show someone something specific specifically still such suggest
  suggestion take tell thank thing think three through time try two under up upcoming use user various want way well
  without wonder work`
    .split(/\s+/)
    .map(termOf),
)

/** Whether a term could stand in a request about anything. */
export const isVague = (term: string): boolean => vague.has(term)
