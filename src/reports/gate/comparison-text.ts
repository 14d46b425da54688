import type { ArmComparison, Change, Comparison, ProbeChange } from '../../gate/verdict/comparison.js'
import {
  armName,
  count,
  dollars,
  fromTo,
  hundredths,
  plural,
  points,
  share,
  tokens,
  UNKNOWN,
  withInterval,
} from '../../text/figures.js'
import type { Document } from '../document/document.js'
import { toMarkdown } from '../document/to-markdown.js'
import { toText } from '../document/to-text.js'
import { basisName } from '../run/findings.js'

const MOST_PROBES_SHOWN = 20
const LONGEST_CELL = 70

/** The verdict comes last, where the eye is when a terminal's output ends. */
export function comparisonText(comparison: Comparison): string {
  return toText([...findings(comparison), `Gate: ${comparison.verdict}. ${comparison.reason}`])
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { verdict, reason } = comparison
  return `${toMarkdown([{ heading: `Gate: ${verdict}`, level: 2 }, `Why: ${reason}`, ...findings(comparison)])}\n`
}

function findings(comparison: Comparison): Document {
  return [
    ...overview(comparison),
    ...comparison.arms.flatMap((arm) => {
      const blocks = whatMoved(arm)
      return blocks.length > 0 ? [{ heading: `${armName(arm)}: ${arm.verdict}` }, ...blocks] : []
    }),
    { notes: comparison.caveats },
  ]
}

export function overview(comparison: Comparison): Document {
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
        withInterval(arm.tokens && { ...arm.tokens, mean: arm.tokens.growth }, points),
        fromTo(arm.summarizations, count),
        ...(priced ? [fromTo(arm.costUsd, dollars)] : []),
      ]),
    },
  ]
}

/** Nothing for an arm in which no probe moved. */
export function whatMoved(arm: ArmComparison): Document {
  if (arm.lost.length + arm.gained.length === 0 && !arm.needed?.mean) return []
  const kinds = [...arm.byKind, ...(arm.needed ? [{ ...arm.needed, kind: 'needed (not judged)' }] : [])]
  return [
    {
      head: ['By kind', ...CHANGE_HEAD],
      rows: kinds.map((one) => [cut(one.kind), ...changeCells(one)]),
    },
    ...probeList('Lost', arm.lost),
    ...probeList('Gained', arm.gained),
  ]
}

const CHANGE_HEAD = ['probes', 'sessions', 'before', 'after', 'change in points']

function changeCells(change: Change | undefined): string[] {
  const { probes, sessions, before, after } = change ?? {}
  return [count(probes), count(sessions), share(before), share(after), withInterval(change, points)]
}

function probeList(what: string, probes: readonly ProbeChange[]): Document {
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
