import { holds, toLiteral } from '../../scoring/retention.js'
import { groupBy, memoize, unique } from '../../support/collections.js'
import { normalise, words } from '../../text/normalise.js'
import { contentWords, STOP_WORDS } from '../../text/words.js'
import { isToolCall } from '../../turns/turn.js'
import { RECENT_TURNS, type SessionIndex, type SessionItem } from '../session-index.js'
import { isCommonKnowledge, type OwnValues } from './find-values.js'
import type { Candidate } from './pick-spread.js'
import { type Fact, proseFacts } from './prose-facts.js'
import { toolFacts } from './tool-facts.js'

const MOST_CUES = 4
const PLAIN_WORD = /(?:^\p{L}|(?<=[\s("])\p{Ll})\p{Ll}{3,}(?![^\s,:)"])|[\p{sc=Han}\p{sc=Katakana}ー]{2,}/gu
/** Words that stand near anything, and so tie a value to nothing. */
const FILLER =
  /^(?:\w{3,}ly|(?:add|use|need|make|take|get|keep|call|work|want|come|give|return|update|create|change)(?:s|d|ed)?|using|going|still|even|already|instead|within|without|every|another|though|anyway|things?|first|next|last|like|since|says?)$/
const COMPOUND = /\w[/.-]\w/

/**
 * Gives a fact's cues: its subject's rarest plain words that stand near the value. Any one of them will do, so
 * that a paraphrase can earn the probe.
 */
function cueChooser(index: SessionIndex): (fact: Fact) => string[] {
  const partsOf = memoize((item: SessionItem) => {
    const compounds = item.text.split(/\s+/).filter((token) => COMPOUND.test(token))
    return new Set(words(compounds.join(' ')))
  })
  const allParts = new Set(index.items.flatMap((item) => [...partsOf(item)]))
  const uses = (word: string): number => index.mentions(normalise(word)).length

  return ({ item, value, subject }) => {
    const key = normalise(value)
    // In a bare list the value stands among the paths that came with it, so no part of those can be a cue.
    const listed = [item, index.mentions(key)[0] ?? item].map(partsOf)
    const usable = unique((subject.match(PLAIN_WORD) ?? []).map((word) => word.toLowerCase()))
      .filter((word) => !STOP_WORDS.has(word) && !FILLER.test(word) && !key.includes(normalise(word)))
      .filter((word) => !listed.some((parts) => parts.has(word)) && holds(index.said(item), toLiteral([value], [word])))
      .sort((a, b) => uses(a) - uses(b))
    const safest = usable.filter((word) => !allParts.has(word))
    return (safest.length >= 2 ? safest : usable).slice(0, MOST_CUES)
  }
}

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
