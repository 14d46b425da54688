import type { ProbeRow } from '../../store/load-run.js'
import { isMiss } from '../../store/marks.js'
import type { ProbeInfo } from '../../store/records.js'
import { whatBecameOfIt } from '../run/explanation-text.js'
import type { Entry, Result } from './browser/table-data.js'
import { excerpt } from './excerpt.js'
import type { TextPool } from './text-pool.js'

/** A baseline knows no more of a row than its place and its value. */
export type GridRow = Pick<ProbeRow, 'session' | 'probe'> & Partial<ProbeRow>

interface ProbeResults {
  session: string
  info: ProbeInfo
  /** For each column, one for each repeat. */
  rows: GridRow[][]
  disputed: number[]
}

const LONGEST_TEXT = 900
const LONGEST_NAME = 200

/** A probe as the page shows it, with its summaries still to come. */
export function toEntry(
  { session, info, rows, disputed }: ProbeResults,
  texts: readonly string[],
  pool: TextPool,
): Entry {
  const { id, kind, question, statement, query, answers, stale, turn, age, evidence } = info
  const short = (text: string): string => excerpt(text, LONGEST_NAME)
  const pooled = (text = '', around?: string[]): number => pool.add(excerpt(text, LONGEST_TEXT, around))
  const toResult = (row: GridRow): Result => {
    const detail = row.miss && row.miss !== row.loss ? row.miss.detail : whatBecameOfIt(row)
    return {
      value: row.value === undefined ? undefined : Number(row.value.toFixed(3)),
      word: pool.add(wordFor(row)),
      detail: detail === undefined ? undefined : pooled(detail),
      fate: row.fate,
      passage: row.passage === undefined ? undefined : pooled(row.passage),
      reply: row.answer === undefined ? undefined : pooled(row.answer),
      summary: row.summary === undefined ? undefined : null,
      tokens: row.contextTokens,
    }
  }
  return {
    session,
    id,
    kind: short(kind),
    question: pooled(question ?? statement ?? (query === undefined ? '' : texts[query])),
    isStatement: statement === undefined ? undefined : true,
    answers: answers.map(short),
    stale: stale?.map(short),
    turn,
    age,
    evidence: evidence.map((item) => ({
      id: short(item.id),
      turn: item.turn,
      text: pooled(texts[item.text], statement === undefined ? answers : [statement]),
    })),
    results: rows.map((repeats) => repeats.map(toResult)),
    disputed,
  }
}

function wordFor({ status, value, miss, score, evidenceKept, fate }: GridRow): string {
  if (status === 'error' || status === 'not-applicable') return status
  if (value === undefined)
    return fate ?? (evidenceKept === undefined ? 'unscored' : `evidence ${evidenceKept ? 'kept' : 'not kept'}`)
  if (status === undefined) return isMiss(value) ? 'missed' : 'passed'
  if (isMiss(value)) return miss?.cause ?? 'missed'
  if (score !== undefined) return 'answered'
  return fate === undefined || fate === 'kept' ? 'kept' : 'retained'
}
