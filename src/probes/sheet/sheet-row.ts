import { NEEDED } from '../../sessions/session.js'
import { InputError } from '../../support/errors.js'
import type { SheetRecord } from './read-sheet-records.js'
import { type Column, columnOf } from './sheet-columns.js'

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
  // Beside a question or a needed value it is a note, as it was before statements could be probes.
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
