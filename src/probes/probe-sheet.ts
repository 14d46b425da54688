import { holds, toLiteral } from '../scoring/retention.js'
import type { Probe, Session } from '../sessions/session.js'
import { sum, unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { dateReadings } from '../text/dates.js'
import { normalise } from '../text/normalise.js'
import { contentWords } from '../text/words.js'
import { isToolCall } from '../turns/turn.js'
import { columnOf, readSheetRecords, type SheetRow, toSheetRow } from './read-sheet.js'
import { freeIds, indexSession, type SessionIndex, type SessionItem } from './session-index.js'

interface SheetOptions {
  /** The run has no other session, so rows that name none are meant for this one. */
  onlySession: boolean
  warn: (message: string) => void
}

/** The user's own probes. */
export interface ProbeSheet {
  probesFor(session: Session, options: SheetOptions): Probe[]
  /** Throws for rows that no session took. Call it once every session has been seen. */
  assertAllUsed(): void
}

/** Reads probes from CSV or JSON Lines. */
export async function readProbeSheet(path: string): Promise<ProbeSheet> {
  const records = await readSheetRecords(path)
  const rows = records.map(toSheetRow)
  if (rows.length === 0) throw new InputError(`${path}: there are no probes. Add a row with a question and an answer.`)
  const filled = records.flatMap(({ cells }) => cells.filter(([, cell]) => cell.length > 0))
  const unread = unique(filled.map(([heading]) => heading)).filter((heading) => !columnOf(heading))
  const unused = new Set(rows)

  return {
    probesFor(session, { onlySession, warn }) {
      for (const heading of unread.splice(0)) warn(`${path}: the column "${heading}" is unknown, and is not read.`)
      const offered = rows.filter((row) => row.session === undefined || folded(row.session) === folded(session.id))
      if (offered.length === 0) return []
      // Nothing here depends on tokens.
      const index = indexSession(session, () => 0)
      const named = rows.flatMap(({ id }) => (id ? [{ id, kind: '', answers: [], evidence: [] }] : []))
      const nextId = freeIds({ ...session, probes: [...(session.probes ?? []), ...named] })
      const probes = new Map<string, Probe>()
      for (const written of offered) {
        const row = withSessionDates(written, index)
        const meant = onlySession || row.session !== undefined
        const located = locate(row, index)
        if ('fault' in located) {
          if (meant) throw new InputError(`${row.place}, session "${session.id}": ${located.fault}`)
          continue
        }
        if (!located.literal && !meant) continue
        if (!located.literal && !row.statement && row.answers.length > 0) {
          warn(`${row.place}: the answer does not stand in its evidence word for word, so only a reader can score it.`)
        }
        const id = row.id ?? nextId('sheet')
        if (probes.has(id)) throw new InputError(`${row.place}: the id "${id}" is used twice. Change one of them.`)
        const { place: _place, session: _session, id: _id, ...probe } = row
        probes.set(id, { id, ...probe, evidence: located.evidence })
        unused.delete(written)
      }
      return [...probes.values()]
    },
    assertAllUsed() {
      if (unused.size > 0) throw new InputError([...unused].map(whyUnused))
    },
  }
}

function folded(id: string): string {
  return id.normalize('NFKC').toLowerCase()
}

/** Spreadsheets respell dates. Where the session has exactly one reading of such an answer, that is the one meant. */
function withSessionDates(row: SheetRow, index: SessionIndex): SheetRow {
  const isSaid = (text: string): boolean => index.mentions(normalise(text)).length > 0
  const answers = row.answers.map((answer) => {
    const [reading, rival] = isSaid(answer) ? [] : dateReadings(answer).filter(isSaid)
    return reading && !rival ? reading : answer
  })
  return { ...row, answers }
}

/** The row's evidence in this session and whether the answer stands in it, or why the row does not fit. */
function locate(row: SheetRow, index: SessionIndex): { evidence: string[]; literal: boolean } | { fault: string } {
  const after = row.after === undefined ? undefined : index.byId.get(row.after)
  if (row.after !== undefined && (!after || isToolCall(after))) {
    return { fault: `"after" is "${row.after}", but no message has that id. Fix the id or remove it.` }
  }
  const turn = after?.turn ?? index.turns.length - 1
  if (row.statement && row.evidence.length === 0) {
    const found = index.mentions(normalise(row.statement)).find((item) => item.turn <= turn)
    if (found) return { evidence: [index.idOf(found)], literal: true }
    const limit = after ? ` up to "${row.after}"` : ''
    return { fault: `the statement is not in the session${limit}. Word it as the session does, or give the evidence.` }
  }
  if (row.evidence.length === 0) {
    if (row.answers.length === 0) return { evidence: [], literal: false }
    const found = findEvidence(row, turn, index)
    if (found) return { evidence: [index.idOf(found)], literal: true }
    const limits = `${after ? ` up to "${row.after}"` : ''}${row.cues ? ' near any of its cues' : ''}`
    return {
      fault: `the answer "${row.answers.join('|')}" is not in the session${limits}. Spell it as the session does, or give the evidence.`,
    }
  }

  const evidence = row.evidence.flatMap((id) => (index.byId.has(id) ? id : id.split(/[\s,;]+/).filter(Boolean)))
  const answer = row.statement ? toLiteral([row.statement]) : toLiteral(row.answers, row.cues)
  let literal = false
  for (const id of evidence) {
    const item = index.byId.get(id)
    if (!item) return { fault: `the evidence "${id}" is the id of no message or tool call. Fix it, or leave it empty.` }
    if (item.turn > turn) return { fault: `the evidence "${id}" comes after "${row.after}". Ask the probe later.` }
    literal ||= holds(index.said(item), answer)
  }
  return { evidence, literal }
}

function whyUnused({ place, session, statement, answers }: SheetRow): string {
  if (session !== undefined) return `${place}: no session has the id "${session}". Fix the id, or remove the row.`
  if (statement)
    return `${place}: the statement is not in any session. Word it as the session does, or name the session and the evidence.`
  if (answers.length === 0) return `${place}: an abstention could be meant for any session. Name one under "session".`
  return `${place}: the answer "${answers.join('|')}" is not in any session. Check its spelling, evidence and cues, or name the session.`
}

/** How much normalised text on each side of an answer is compared with the question. */
const SURROUNDINGS = 200

/** The place that holds the row's answer by `turn` and best matches its question; of equals, the first. */
function findEvidence(row: SheetRow, turn: number, index: SessionIndex): SessionItem | undefined {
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
