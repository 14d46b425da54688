import type { ArmComparison, BeforeAndAfter, Change, Comparison, ProbeChange } from '../../gate/verdict/comparison.js'
import { armName, count, dollars, hundredths, plural, points, share, tokens, UNKNOWN } from '../../text/figures.js'
import { basisName } from '../run/findings.js'

const MOST_PROBES_SHOWN = 20
const LONGEST_CELL = 70

export interface Table {
  head: string[]
  rows: string[][]
  /** So many columns come first and hold words. The rest hold figures. */
  textColumns: number
}

/** A sentence or a table, unescaped. Each format lays the same blocks out in its own way. */
export type Block = string | Table

export function title({ verdict }: Comparison): string {
  return `Gate: ${verdict}`
}

export function overview(comparison: Comparison): Block[] {
  const { before, after, arms, judgedOn, compactedOnly, limits } = comparison
  const repeats =
    before.repeats === after.repeats
      ? plural(after.repeats, 'repeat')
      : `${before.repeats} and ${after.repeats} repeats`
  const sides = `Before: ${before.name}. After: ${after.name}. ${comparison.changes.join(' ')}`.trim()
  if (arms.length === 0) return [sides]
  const measure = judgedOn === 'needed' ? 'literal retention of "needed" probes' : basisName(comparison)
  const costed = arms.filter(({ summarizations }) => summarizations.after !== undefined)
  const priced = arms.some(({ costUsd }) => costUsd.after !== undefined)
  return [
    sides,
    `Judged on ${measure}${compactedOnly ? ' where the evidence was compacted' : ''}, over ${repeats}, with a margin of ${hundredths(limits.margin)} points. In brackets are one-sided 95% bounds.`,
    {
      head: ['Strategy', 'verdict', ...CHANGE_HEAD],
      rows: arms.map((arm) => [armName(arm), arm.verdict, ...changeCells(arm.difference)]),
      textColumns: 2,
    },
    {
      head: ['Cost', 'tokens', 'growth in %', 'summarizations', ...(priced ? ['dollars'] : [])],
      rows: costed.map((arm) => [
        armName(arm),
        fromTo(arm.tokens ?? {}, tokens),
        withBounds(arm.tokens?.growth, arm.tokens),
        fromTo(arm.summarizations, count),
        ...(priced ? [fromTo(arm.costUsd, dollars)] : []),
      ]),
      textColumns: 1,
    },
  ]
}

/** Nothing for an arm in which no probe moved. */
export function details(arm: ArmComparison): Block[] {
  if (arm.lost.length + arm.gained.length === 0 && !arm.needed?.mean) return []
  const kinds = [...arm.byKind, ...(arm.needed ? [{ ...arm.needed, kind: 'needed (not judged)' }] : [])]
  return [
    {
      head: ['By kind', ...CHANGE_HEAD],
      rows: kinds.map((one) => [cut(one.kind), ...changeCells(one)]),
      textColumns: 1,
    },
    ...probeList('Lost', arm.lost),
    ...probeList('Gained', arm.gained),
  ]
}

const CHANGE_HEAD = ['probes', 'sessions', 'before', 'after', 'change in points']

function changeCells(change: Change | undefined): string[] {
  const { probes, sessions, before, after, mean } = change ?? {}
  return [count(probes), count(sessions), share(before), share(after), withBounds(mean, change)]
}

function withBounds(value: number | undefined, { low, high }: Pick<Change, 'low' | 'high'> = {}): string {
  return points(value) + (low === undefined ? '' : ` [${points(low)}, ${points(high)}]`)
}

function fromTo({ before, after }: BeforeAndAfter, format: typeof count): string {
  return (before ?? after) === undefined ? UNKNOWN : `${format(before)} → ${format(after)}`
}

function probeList(what: string, probes: readonly ProbeChange[]): Block[] {
  if (probes.length === 0) return []
  const rows = probes
    .slice(0, MOST_PROBES_SHOWN)
    .map(({ session, probe, question, cause, before, after }) => [
      ...[session, probe, cut(question ?? UNKNOWN), cause ?? UNKNOWN],
      ...[before, after].map(share),
    ])
  const rest =
    probes.length > rows.length ? ` These are the ${rows.length} largest changes; gate.json has them all.` : ''
  return [
    `${what}: ${plural(probes.length, 'probe')}.${rest}`,
    { head: ['Session', 'probe', 'question', 'cause of the miss', 'before', 'after'], rows, textColumns: 4 },
  ]
}

function cut(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')]
  return characters.length > LONGEST_CELL ? `${characters.slice(0, LONGEST_CELL - 1).join('')}…` : characters.join('')
}
