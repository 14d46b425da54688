import { isMiss } from '../../../store/records.js'
import { mean, unique } from '../../../support/collections.js'
import type { Result } from './table-data.js'

type Scored = Pick<Result, 'value' | 'fate'>

export function meanValue(repeats: readonly Scored[]): number | undefined {
  return mean(repeats.map(({ value }) => value))
}

/** Whether the columns of one probe differ: in value or, for a probe that has none, in fate. */
export function differ(columns: readonly (readonly Scored[])[]): boolean {
  const values = columns.flatMap((repeats) => meanValue(repeats)?.toFixed(3) ?? [])
  const fates = columns.flatMap(
    (repeats) =>
      repeats
        .flatMap(({ fate }) => fate ?? [])
        .sort()
        .join() || [],
  )
  return unique(values.length > 0 ? values : fates).length > 1
}

/** The names under which the filter finds a result. */
export function outcomesOf({ value, fate, word }: Result, texts: readonly string[]): string[] {
  const mark = value === undefined ? undefined : isMiss(value) ? 'missed' : 'passed'
  return [mark, fate, word === undefined ? undefined : texts[word]].filter((name) => name !== undefined)
}
