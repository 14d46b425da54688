import { holds, toLiteral } from '../../scoring/context/retention.js'
import { sum, unique } from '../../support/collections.js'
import { contentWords } from '../../text/content-words.js'
import type { SessionIndex, SessionItem } from '../session-index.js'
import type { SheetRow } from './sheet-row.js'

/** How much normalised text on each side of an answer is compared with the question. */
const SURROUNDINGS = 200

/** The place that holds the row's answer by `turn` and best matches its question; of equals, the first. */
export function findEvidence(row: SheetRow, turn: number, index: SessionIndex): SessionItem | undefined {
  const literal = toLiteral(row.answers, row.cues)
  const asked = unique(contentWords(row.question ?? ''))
  const places = unique(literal.spellings.flatMap(index.mentions))
    .filter((item) => item.turn <= turn && holds(index.said(item), literal))
    .map((item) => {
      const near = new Set(literal.spellings.flatMap((spelling) => wordsAround(index.said(item), spelling)))
      return { item, shared: asked.filter((word) => near.has(word)) }
    })
  // A word that stands by every mention of the answer says little about which one is meant.
  const weights = new Map(asked.map((word) => [word, 1 / places.filter(({ shared }) => shared.includes(word)).length]))
  return places
    .map(({ item, shared }) => ({ item, match: sum(shared.map((word) => 1 + (weights.get(word) ?? 0))) }))
    .sort((a, b) => b.match - a.match || a.item.position - b.item.position)[0]?.item
}

function wordsAround(text: string, spelling: string): string[] {
  const parts = text.split(spelling)
  return parts
    .slice(1)
    .flatMap((next, at) => contentWords(`${parts[at]?.slice(-SURROUNDINGS)} ${next.slice(0, SURROUNDINGS)}`))
}
