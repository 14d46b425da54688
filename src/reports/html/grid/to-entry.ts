import type { ProbeRow } from '../../../store/load-run.js'
import type { ProbeInfo, StoredItem, TextId } from '../../../store/records.js'
import { isMiss } from '../../../store/records.js'
import { whatBecameOfIt } from '../../run/explanation-text.js'
import type { Entry, Quote, Result } from '../browser/table-data.js'
import { excerpt } from '../excerpt.js'
import type { TextPool } from './text-pool.js'

/** A baseline knows no more of a row than its place and its value. */
export type GridRow = Pick<ProbeRow, 'session' | 'probe'> & Partial<ProbeRow>

interface ProbeResults {
  session: string
  info: ProbeInfo
  /** For each column, one for each repeat. */
  rows: GridRow[][]
}

const LONGEST_TEXT = 900
const LONGEST_ASIDE = 400
const LONGEST_NAME = 200

/** A probe as the page shows it, with its summaries still to come. */
export function toEntry({ session, info, rows }: ProbeResults, texts: readonly string[], pool: TextPool): Entry {
  const { id, kind, question, statement, query, answers, stale, turn, age, evidence, use } = info
  const short = (text: string): string => excerpt(text, LONGEST_NAME)
  const pooled = (text = '', length = LONGEST_TEXT, around?: string[]): number =>
    pool.add(excerpt(text, length, around))
  const toResult = (row: GridRow): Result => {
    const detail = row.miss && row.miss !== row.loss ? row.miss.detail : whatBecameOfIt(row)
    const word = wordFor(row)
    return {
      value: row.value === undefined ? undefined : Number(row.value.toFixed(3)),
      word: word === undefined ? undefined : pool.add(word),
      detail: detail === undefined ? undefined : pooled(detail),
      fate: row.fate,
      passage: row.passage === undefined ? undefined : pooled(row.passage),
      reply: row.answer === undefined ? undefined : pooled(row.answer),
      unprompted: row.retained && row.unprompted === false ? false : undefined,
      summary: summaryToShow(row) === undefined ? undefined : null,
      blamed: row.blamedSummary === undefined ? undefined : row.loss?.summary,
      tokens: row.contextTokens,
    }
  }
  const quote = (item: StoredItem, length?: number): Quote => ({
    id: short(item.id),
    turn: item.turn,
    text: pooled(texts[item.text], length, statement === undefined ? answers : [statement]),
  })
  return {
    session,
    id,
    kind: short(kind),
    title: pooled(question ?? statement ?? answers.join(' | ')),
    query: query === undefined ? undefined : pooled(texts[query], LONGEST_ASIDE),
    isStatement: statement === undefined ? undefined : true,
    answers: answers.map(short),
    stale: stale?.map(short),
    turn,
    age,
    evidence: evidence.map((item) => quote(item)),
    use: use && quote(use, LONGEST_ASIDE),
    results: rows.map((repeats) => repeats.map(toResult)),
  }
}

/** The summary that a loss is blamed on, or else the one in the context. */
export function summaryToShow({ loss, blamedSummary, summary }: GridRow): TextId | undefined {
  return loss?.summary === undefined ? summary : (blamedSummary ?? summary)
}

function wordFor(row: GridRow): string | undefined {
  const { status, value, miss, loss, score, evidenceKept, fate, mayBeParaphrased, summary } = row
  if (status === 'error' || status === 'not-applicable') return status
  // A comparison counts this as lost, so it has to be told from the other unclear ones.
  if (value === undefined && fate === 'unclear' && mayBeParaphrased === false && summary !== undefined)
    return 'not-in-summary'
  if (value === undefined && fate) return fate === 'lost' ? loss?.cause : undefined
  if (value === undefined)
    return evidenceKept === undefined ? 'unscored' : `evidence ${evidenceKept ? 'kept' : 'not kept'}`
  if (status === undefined) return isMiss(value) ? 'missed' : 'passed'
  if (isMiss(value)) return miss && miss.cause !== fate ? miss.cause : 'missed'
  return score === undefined ? 'retained' : 'answered'
}
