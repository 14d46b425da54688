import { groupBy, unique } from '../../../support/collections.js'
import { contentWords } from '../../../text/content-words.js'
import { normalise } from '../../../text/normalise.js'
import { isToolCall } from '../../../turns/turn.js'
import { RECENT_TURNS, type SessionIndex } from '../../session-index.js'
import type { OwnValues } from '../own-values.js'
import type { Candidate } from '../pick-spread.js'
import { cueChooser } from './choose-cues.js'
import { isCommonKnowledge } from './common-knowledge.js'
import type { Fact } from './fact.js'
import { proseFacts } from './prose-facts.js'
import { toolFacts } from './tool-facts.js'

/** All that the session says of one subject, oldest first. */
export type Topic = (Fact & { cues: string[] })[]

export function findTopics(index: SessionIndex, own: OwnValues): Topic[] {
  const cuesOf = cueChooser(index)
  const facts = index.items
    .flatMap((item) => {
      if (isToolCall(item)) return toolFacts(item, own)
      return item.role === 'system' ? [] : proseFacts(item, own)
    })
    .filter(({ value, question }) => !isCommonKnowledge(value) && !question.includes('REDACTED'))
    .map((fact) => ({ ...fact, cues: cuesOf(fact) }))
  return [...groupBy(facts, ({ sort, subject }) => `${sort} ${contentWords(subject).join(' ')}`).values()]
}

/** The topic's probe after this turn, if it then has one right answer that neither question nor recent turns show. */
export function factCandidate(topic: Topic, turn: number, index: SessionIndex): Candidate | undefined {
  const known = topic.filter(({ item }) => item.turn <= turn)
  const latest = known.at(-1)
  if (!latest || latest.item.turn > turn - RECENT_TURNS) return undefined
  const { item, value, subject, question, cues, sort, worth, natural } = latest
  const key = normalise(value)
  const others = known.filter((other) => normalise(other.value) !== key)
  // Two values in one breath are a list, not a change.
  if (others.some((other) => other.item.turn === item.turn)) return undefined

  // One word of a long subject is too little for a summary to hit.
  if (cues.length < (subject.split(' ').length > 4 ? 2 : 1)) return undefined
  if (normalise(question).includes(key) || index.recent(turn).includes(key)) return undefined
  const stale = unique(others.map((other) => other.value))
  const probe = {
    kind: 'fact',
    question,
    answers: [value],
    evidence: [index.idOf(item)],
    after: index.endOf(turn),
    cues,
    ...(stale.length > 0 && { stale }),
  }
  return { probe, key, sort, turn, lastSeen: item.position, worth, awkward: !natural }
}
