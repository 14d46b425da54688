import { holds, toDetail } from '../scoring/retention.js'
import { groupBy, unique } from '../support/collections.js'
import { contentWords } from '../text/content-words.js'
import { normalise } from '../text/normalise.js'
import { STOP_WORDS } from '../text/stop-words.js'
import { isToolCall } from '../turns/turn.js'
import { isCommonKnowledge } from './common-knowledge.js'
import type { OwnValues } from './own-values.js'
import type { Candidate } from './pick-spread.js'
import { proseStatements } from './prose-statements.js'
import { RECENT_TURNS, type SessionIndex } from './session-index.js'
import type { Statement } from './statement.js'
import { toolStatements } from './tool-statements.js'

const MOST_CUES = 3
const PLAIN_WORD = /(?<![^\s("])[A-Za-z][a-z]{3,}(?![^\s,:)"])/g

/** All that the session says of one subject, oldest first. */
export type Topic = Statement[]

export function findTopics(index: SessionIndex, own: OwnValues): Topic[] {
  const statements = index.items
    .flatMap((item) => {
      if (isToolCall(item)) return toolStatements(item, own)
      return item.role === 'system' ? [] : proseStatements(item, own)
    })
    .filter(({ value, question }) => !isCommonKnowledge(value) && !question.includes('REDACTED'))
  return [...groupBy(statements, ({ sort, subject }) => `${sort} ${contentWords(subject).join(' ')}`).values()]
}

/** The topic's probe after this turn, if it then has one right answer that neither question nor recent turns show. */
export function factCandidate(topic: Topic, turn: number, index: SessionIndex): Candidate | undefined {
  const known = topic.filter(({ item }) => item.turn <= turn)
  const latest = known.at(-1)
  if (!latest || latest.item.turn > turn - RECENT_TURNS) return undefined
  const { item, value, question, sort, worth } = latest
  const key = normalise(value)
  const others = known.filter((other) => normalise(other.value) !== key)
  // Two values in one breath are a list, not a change.
  if (others.some((other) => other.item.turn === item.turn)) return undefined

  const cues = cuesOf(latest, index)
  if (cues.length === 0 || normalise(question).includes(key) || index.recent(turn).includes(key)) return undefined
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
  return { probe, key, sort, turn, lastSeen: item.position, worth }
}

/**
 * The subject's rarest plain words that stand near the value. Any one will do, so that a paraphrase can earn the
 * probe. None is an identifier, since a bare list of those would then earn it too.
 */
function cuesOf({ item, value, subject }: Statement, index: SessionIndex): string[] {
  const plain = /^\w+$/.test(subject) ? [subject] : (subject.match(PLAIN_WORD) ?? [])
  const uses = (word: string): number => index.mentions(` ${word} `).length
  return unique(plain.map((word) => word.toLowerCase()))
    .filter((word) => !STOP_WORDS.has(word) && !normalise(value).includes(` ${word} `))
    .sort((a, b) => uses(a) - uses(b))
    .filter((word) => holds(index.said(item), toDetail([value], [word])))
    .slice(0, MOST_CUES)
}
