import { holds, toLiteral } from '../scoring/retention.js'
import { NEEDED } from '../sessions/session.js'
import { sum, unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { contentWords } from '../text/words.js'
import type { SessionIndex, SessionItem } from './session-index.js'
import { type Column, columnOf, type SheetRecord } from './sheet-records.js'

/** A probe as its author wrote it, not yet checked against a session. */
export interface SheetRow {
  place: string
  session?: string
  id?: string
  kind: string
  question?: string
  statement?: string
  answers: string[]
  evidence: string[]
  after?: string
  cues: string[]
  stale: string[]
}

const ABSTENTION = /abstain|abstention|unanswerable/i

export function toSheetRow({ place, cells }: SheetRecord): SheetRow {
  const filled = (column: Column) => cells.filter(([heading, cell]) => columnOf(heading) === column && cell.length > 0)
  const list = (column: Column): string[] =>
    filled(column)
      .flatMap(([, cell]) => (typeof cell === 'string' ? cell.split('|') : cell))
      .map((text) => text.trim())
      .filter(Boolean)
  const one = (column: Column): string | undefined => {
    const [first, second] = filled(column).flatMap(([, cell]) => cell)
    if (second !== undefined && second !== first) {
      throw new InputError(`${place}: both "${first}" and "${second}" are given as the ${column}. Remove one.`)
    }
    return first?.trim() || undefined
  }

  const label = one('kind') ?? 'fact'
  const kind = label.toLowerCase() === NEEDED ? NEEDED : label
  const question = one('question')
  const answers = list('answers')
  // Beside a question or a needed value it is a note: sheets often quote there what the answer comes from.
  const statement = question || kind === NEEDED ? undefined : one('statement')
  if (!question && !statement && kind !== NEEDED)
    throw new InputError(`${place}: there is no question. Write one or a statement, or remove the row.`)
  if (question && kind === NEEDED) {
    throw new InputError(`${place}: a "${NEEDED}" probe has no question. Remove the question, or choose another kind.`)
  }
  if (answers.length === 0 && !statement && !ABSTENTION.test(kind)) {
    throw new InputError(
      `${place}: there is no answer. Write one, or set the kind to "abstention" if the session does not say.`,
    )
  }
  return {
    place,
    session: one('session'),
    id: one('id'),
    kind,
    question,
    statement,
    answers,
    evidence: list('evidence'),
    after: one('after'),
    cues: list('cues'),
    stale: list('stale'),
  }
}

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
