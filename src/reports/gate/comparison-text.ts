import type { ArmComparison, Change, Comparison, ProbeChange } from '../../gate/verdict/comparison.js'
import { isByFate } from '../../gate/verdict/pair-probes.js'
import { GROUP_NAMES, USERS_WORDS } from '../../gate/verdict/parts.js'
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
import type { Document, Table } from '../document/document.js'
import { toMarkdown } from '../document/to-markdown.js'
import { toText } from '../document/to-text.js'
import { whatIsDropped, wordsOf } from './what-is-dropped.js'

const MOST_PROBES_SHOWN = 20
const LONGEST_CELL = 70
const STILL_SAID = 'what the context still says'

/** The verdict comes last, where the eye is when a terminal's output ends. */
export function comparisonText(comparison: Comparison): string {
  return toText([...findings(comparison, whatMoved), `Gate: ${comparison.verdict}. ${comparison.reason}`])
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { verdict, reason } = comparison
  const inFull = (arm: ArmComparison): Document => [
    partsTable(arm),
    ...probeList('Lost', arm.lost),
    ...probeList('Gained', arm.gained),
  ]
  return `${toMarkdown([{ heading: `Gate: ${verdict}`, level: 2 }, `Why: ${reason}`, ...findings(comparison, inFull)])}\n`
}

function findings(comparison: Comparison, detail: (arm: ArmComparison) => Document): Document {
  const moved = comparison.arms.filter(({ lost, gained }) => lost.length + gained.length > 0)
  return [
    ...overview(comparison),
    ...moved.flatMap((arm) => [{ heading: `${armName(arm)}: ${arm.verdict}` }, ...detail(arm)]),
    { notes: comparison.caveats },
  ]
}

export function overview(comparison: Comparison): Document {
  const { before, after, arms, compactedOnly, limits } = comparison
  const repeats =
    before.repeats === after.repeats
      ? plural(after.repeats, 'repeat')
      : `${before.repeats} and ${after.repeats} repeats`
  const sides = `Before: ${before.name}. After: ${after.name}. ${comparison.changes.join(' ')}`.trim()
  if (arms.length === 0) return [sides]
  const measure = measureName(comparison)
  const costed = arms.filter(({ summarizations }) => summarizations.after !== undefined)
  const priced = arms.some(({ costUsd }) => costUsd.after !== undefined)
  return [
    sides,
    `Judged on ${measure}${compactedOnly ? ', where the evidence was compacted' : ''}, over ${repeats}, with a margin of ${hundredths(limits.margin)} points. In brackets are one-sided 95% bounds.`,
    {
      head: ['Strategy', 'verdict', ...CHANGE_HEAD],
      rows: arms.map((arm) => [armName(arm), arm.verdict, ...changeCells(arm.difference)]),
      textColumns: 2,
    },
    {
      head: ['Cost to the agent', 'tokens', 'growth in %', 'summarizations', ...(priced ? ['dollars'] : [])],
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

export function measureName({ basis, arms }: Pick<Comparison, 'basis' | 'arms'>): string {
  const groups = arms.flatMap(({ byGroup }) => byGroup.map(({ group }) => group))
  const byFate = groups.map((group) => isByFate(group, basis))
  if (basis === 'fate' || (byFate.length > 0 && byFate.every(Boolean))) return STILL_SAID
  const main = basis === 'score' ? 'answer score' : 'literal retention'
  return byFate.some(Boolean) ? `${main} and ${STILL_SAID}` : main
}

/** Nothing for an arm in which no probe moved. */
export function whatMoved(arm: ArmComparison): Document {
  // Short of a regression, single probes may have moved by chance.
  const heading = arm.verdict === 'regression' ? 'What it drops' : 'What it may drop'
  return arm.lost.length + arm.gained.length === 0 ? [] : [partsTable(arm), ...whatIsDropped(arm.lost, heading)]
}

function partsTable({ fromUser, byGroup, byKind }: ArmComparison): Table {
  const rows = [
    ...(fromUser ? [[USERS_WORDS, ...changeCells(fromUser)]] : []),
    ...(byGroup.length > 1 ? byGroup : []).map((one) => [GROUP_NAMES[one.group], ...changeCells(one)]),
    ...byKind.toSorted((a, b) => a.mean - b.mean).map((one) => [`kind: ${cut(one.kind)}`, ...changeCells(one)]),
  ]
  return { head: ['Of these', ...CHANGE_HEAD], rows }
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
    .map((one) => [
      ...[one.session, one.probe, cut(wordsOf(one) ?? UNKNOWN), one.cause ?? UNKNOWN],
      ...[one.before, one.after].map(share),
    ])
  const rest =
    probes.length > rows.length ? ` These are the ${rows.length} largest changes; gate.json has them all.` : ''
  return [
    `${what}: ${plural(probes.length, 'probe')}.${rest}`,
    { head: ['Session', 'probe', 'detail', 'cause of the miss', 'before', 'after'], rows, textColumns: 4 },
  ]
}

function cut(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')]
  return characters.length > LONGEST_CELL ? `${characters.slice(0, LONGEST_CELL - 1).join('')}…` : characters.join('')
}
