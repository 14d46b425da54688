import type { ProbeRow } from '../../store/load-run.js'
import { groupBy } from '../../support/collections.js'
import { isQuestion } from './measure.js'

const AGE_LIMITS = [2, 10, 25, 50, 100, 250]

/** "0-2", "3-10" and so on up to "251+", in turns. */
function ageBand(age: number): string {
  const band = AGE_LIMITS.findIndex((limit) => age <= limit)
  const from = ((band < 0 ? AGE_LIMITS.at(-1) : AGE_LIMITS[band - 1]) ?? -1) + 1
  return band < 0 ? `${from}+` : `${from}-${AGE_LIMITS[band]}`
}

/** The ways in which results are broken down. Only `kind` takes in the probes that stand apart from fidelity. */
export const DIMENSIONS = {
  kind: ({ info, group }: ProbeRow) =>
    group === 'abstention' && info.kind !== group ? `${info.kind} (abstention)` : info.kind,
  age: (row: ProbeRow) => (isQuestion(row) && row.info.age !== undefined ? ageBand(row.info.age) : undefined),
  wording: (row: ProbeRow) =>
    isQuestion(row) && row.info.reworded !== undefined ? (row.info.reworded ? 'reworded' : 'same words') : undefined,
}

export type Dimension = keyof typeof DIMENSIONS

/** Numbers by their value. A collator would do this too, but its order depends on Node's version. */
function inOrder(a: string, b: string): number {
  return Number.parseFloat(a) - Number.parseFloat(b) || (a < b ? -1 : 1)
}

/** The rows by their group in one dimension, in the groups' natural order. */
export function breakDown(rows: readonly ProbeRow[], dimension: Dimension): Map<string, ProbeRow[]> {
  const groups = [...groupBy(rows, DIMENSIONS[dimension])].filter(
    (entry): entry is [string, ProbeRow[]] => entry[0] !== undefined,
  )
  return new Map(groups.sort(([a], [b]) => inOrder(a, b)))
}
