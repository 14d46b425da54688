import type { Measure } from '../stats/clustered-mean.js'
import type { ProbeRow } from '../store/load-run.js'
import { CAUSES, type Cause } from '../store/records.js'
import { groupBy } from '../support/collections.js'
import { type ArmRows, measure } from './measure.js'
import { isQuestion } from './metrics.js'

const AGE_LIMITS = [2, 10, 25, 50, 100, 250]

/** "0-2", "3-10" and so on up to "251+", in turns. */
function ageBand(age: number): string {
  const band = AGE_LIMITS.findIndex((limit) => age <= limit)
  const from = ((band < 0 ? AGE_LIMITS.at(-1) : AGE_LIMITS[band - 1]) ?? -1) + 1
  return band < 0 ? `${from}+` : `${from}-${AGE_LIMITS[band]}`
}

export interface Dimension {
  /** As in breakdown.csv, which has every dimension. */
  name: string
  /** A row's group. Nothing leaves the row out. */
  of(row: ProbeRow): string | undefined
  /** The title of its table in the terminal, if it has one. */
  terminal?: string
  /** Whether the page has a shaded table of it. */
  page?: boolean
}

export const AGE: Dimension = {
  name: 'age',
  of: (row) => (isQuestion(row) && row.info.age !== undefined ? ageBand(row.info.age) : undefined),
  terminal: 'By age in turns',
}

/** The ways in which results are broken down. Only `kind` takes in the probes that stand apart from fidelity. */
export const DIMENSIONS: readonly Dimension[] = [
  {
    name: 'kind',
    of: ({ info, group }) => (group === 'abstention' && info.kind !== group ? `${info.kind} (abstention)` : info.kind),
    terminal: 'By kind',
    page: true,
  },
  AGE,
  {
    name: 'wording',
    of: (row) =>
      isQuestion(row) && row.info.reworded !== undefined ? (row.info.reworded ? 'reworded' : 'same words') : undefined,
  },
  { name: 'source', of: (row) => (isQuestion(row) ? row.info.source : undefined), page: true },
]

/** Numbers by their value. A collator would do this too, but its order depends on Node's version. */
function inOrder(a: string, b: string): number {
  return Number.parseFloat(a) - Number.parseFloat(b) || (a < b ? -1 : 1)
}

/** The rows by their group in one dimension, in the groups' natural order. */
export function breakDown(rows: readonly ProbeRow[], groupOf: Dimension['of']): [string, ProbeRow[]][] {
  return [...groupBy(rows, groupOf)]
    .filter((entry): entry is [string, ProbeRow[]] => entry[0] !== undefined)
    .sort(([a], [b]) => inOrder(a, b))
}

export interface GroupFidelity {
  group: string
  rows: number
  /** One for each arm. */
  measures: (Measure | undefined)[]
}

/** The arms of one window side by side, in each group in which something was scored. */
export function fidelityByGroup(arms: readonly ArmRows[], groupOf: Dimension['of']): GroupFidelity[] {
  const all = arms.flatMap(({ rows }) => rows)
  return breakDown(all, groupOf).flatMap(([group, rows]) => {
    const rowsOf = groupBy(rows, ({ strategy }) => strategy)
    const measures = arms.map(({ strategy }) => measure(rowsOf.get(strategy) ?? []))
    return measures.some(Boolean) ? { group, rows: rows.length, measures } : []
  })
}

/** For each cause of some miss, how many misses each arm has. */
export function missesByCause(arms: readonly { rows: readonly ProbeRow[] }[]): { cause: Cause; misses: number[] }[] {
  return CAUSES.flatMap((cause) => {
    const misses = arms.map(({ rows }) => rows.filter(({ miss }) => miss?.cause === cause).length)
    return misses.some(Boolean) ? { cause, misses } : []
  })
}
