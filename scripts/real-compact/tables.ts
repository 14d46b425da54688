import type { Measure } from '../../src/stats/clustered-mean.js'
import { pairedDifference, pooledShare } from '../../src/stats/shares.js'
import { RECORDED } from '../../src/strategies/built-in/recorded.js'
import { groupBy, mean } from '../../src/support/collections.js'
import { count, signed, withInterval } from '../../src/text/figures.js'
import { table } from '../markdown-table.js'
import type { Cells, Result } from './read-results.js'
import { RIVALS } from './run-arms.js'

/** One detail's value, or nothing where the measure does not apply to it. */
type Value = (result: Result) => boolean | undefined
type Reading = (arm: string) => Value

const ARMS = [RECORDED, ...RIVALS]

function reading(column: keyof Cells, isHit: (cell: string) => boolean): Reading {
  return (arm) => (result) => {
    const cell = result.arms.get(arm)?.[column]
    return cell ? isHit(cell) : undefined
  }
}

const kept = reading('fate', (fate) => fate === 'kept')
const notLost = reading('fate', (fate) => fate !== 'lost')
const retained = reading('retained', (cell) => cell === '1')
const unprompted = reading('unprompted', (cell) => cell === '1')
const labelledKept: Value = ({ label }) => label === 'kept'

function byCluster<T>(results: readonly Result[], of: (result: Result) => T[]): T[][] {
  return [...groupBy(results, ({ cluster }) => cluster).values()].map((members) => members.flatMap(of))
}

function shareOf(results: readonly Result[], value: Value): Measure | undefined {
  return pooledShare(byCluster(results, (result) => [value(result)].filter((one) => one !== undefined).map(Number)))
}

/** `ours` less `theirs`, on the details that have both. */
function leadOver(results: readonly Result[], ours: Value, theirs: Value): string {
  const pairs = byCluster(results, (result) => {
    const [after, before] = [ours(result), theirs(result)]
    return after === undefined || before === undefined ? [] : [{ before: Number(before), after: Number(after) }]
  })
  return withInterval(pairedDifference(pairs), signed)
}

const named = (arm: string): string => `\`${arm}\``

export function overallTable(title: string, results: readonly Result[]): string {
  const measures = { 'Fate: kept': kept, 'Fate: not lost': notLost, '`retained`': retained, '`unprompted`': unprompted }
  const shares = Object.entries(measures).map(([name, of]) => [
    `${name} (${shareOf(results, of(RECORDED))?.probes ?? 0})`,
    ...ARMS.map((arm) => withInterval(shareOf(results, of(arm)))),
  ])
  const labels = Object.entries({ 'Labelled kept': labelledKept }).map(([name, value]) => [
    `${name} (${results.length})`,
    withInterval(shareOf(results, value)),
    ...RIVALS.map(() => ''),
  ])
  const tokensOf = (arm: string): string =>
    count(mean(results.map(({ arms }) => Number(arms.get(arm)?.context_tokens) || undefined)))
  return table([title, ...ARMS.map(named)], [...labels, ...shares, ['Context tokens', ...ARMS.map(tokensOf)]])
}

const PARTS: Record<string, (result: Result) => boolean> = {
  All: () => true,
  'One compaction': ({ compactions_since }) => compactions_since === '1',
  'Two or more': ({ compactions_since }) => compactions_since !== '1',
  'Held out': ({ heldOut }) => heldOut,
}

/** The last contest is the hardest on the rivals: their literal match with no question, against a reader of the summary. */
export function leadsTable(results: readonly Result[]): string {
  const contests: [string, Reading, Value, parts: number][] = [
    ['Fate: not lost', notLost, notLost(RECORDED), 4],
    ['`unprompted`', unprompted, unprompted(RECORDED), 3],
    ['`unprompted`, less labelled kept', unprompted, labelledKept, 1],
  ]
  const rows = contests.flatMap(([name, ours, theirs, parts]) =>
    Object.entries(PARTS)
      .slice(0, parts)
      .map(([part, has], place) => [
        place === 0 ? name : '',
        part,
        ...RIVALS.map((arm) => leadOver(results.filter(has), ours(arm), theirs)),
      ]),
  )
  return table(['Difference from the summary', 'Details', ...RIVALS.map(named)], rows)
}
