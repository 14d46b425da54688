// The words and tables of the gate's summary, in the terminal, in Markdown and on the page.
import type { ArmComparison, Change, Comparison, ProbeChange } from '../gate/verdict/comparison.js'
import { isByFate } from '../gate/verdict/pair-probes.js'
import { GROUP_NAMES, USERS_WORDS } from '../gate/verdict/parts.js'
import { groupBy, unique } from '../support/collections.js'
import { armName, count, dollars, fromTo, hundredths, plural, points, share, tokens } from '../text/figures.js'
import { excerptAround, oneLine } from '../text/plain-text.js'
import { type Document, estimate, type Span, type Table, type Tone } from './render/document.js'
import { toMarkdown } from './render/markdown.js'
import { toText } from './render/text.js'

/** Worst first. */
export const VERDICTS: Record<Comparison['verdict'] | ArmComparison['verdict'], { title: string; tone: Tone }> = {
  regression: { title: '✗ Regression', tone: 'bad' },
  inconclusive: { title: '? Inconclusive', tone: 'soft' },
  incomplete: { title: '! Incomplete', tone: 'bad' },
  pass: { title: '✓ Pass', tone: 'good' },
  'not-compared': { title: 'Not compared', tone: 'soft' },
}

const EXAMPLES = 3
const KINDS_WITH_EXAMPLES = 6
const LONGEST_EXAMPLE = 160
const MOST_DROPS_SHOWN = 20
const LONGEST_CELL = 70
const STILL_SAID = 'what the context still says'

/** The verdict comes last, where the eye is when a terminal's output ends. */
export function comparisonText(comparison: Comparison): string {
  const { verdict, reason, caveats } = comparison
  return toText([
    ...overview(comparison),
    ...byArm(comparison, whatMoved),
    { notes: caveats },
    `Gate: ${verdict}. ${reason}`,
  ])
}

/** For a pull request: the verdict, what was dropped, and only then the statistics. */
export function comparisonMarkdown(comparison: Comparison): string {
  const { verdict, reason, caveats } = comparison
  return `${toMarkdown([
    { verdict: `Gate: ${verdict}` },
    `Why: ${reason}`,
    ...byArm(comparison, droppedList),
    { section: 'Statistics', body: overview(comparison) },
    ...byArm(comparison, (arm) => [partsTable(arm)]),
    { notes: caveats },
  ])}\n`
}

function byArm({ arms }: Comparison, body: (arm: ArmComparison) => Document): Document {
  const moved = arms.filter(({ lost, gained }) => lost.length + gained.length > 0)
  return moved.map((arm) => ({ section: `${armName(arm)}: ${arm.verdict}`, body: body(arm) }))
}

export function overview(comparison: Comparison): Document {
  const { before, after, arms, changes } = comparison
  const sides = `Before: ${before.name}. After: ${after.name}. ${changes.join(' ')}`.trim()
  return [sides, arms.length > 0 && judgedOn(comparison), ...verdictTables(comparison)]
}

export function judgedOn(comparison: Comparison): string {
  const { before, after, compactedOnly, limits } = comparison
  const repeats =
    before.repeats === after.repeats
      ? plural(after.repeats, 'repeat')
      : `${before.repeats} and ${after.repeats} repeats`
  return `Judged on ${measureName(comparison)}${compactedOnly ? ', where the evidence was compacted' : ''}, over ${repeats}, with a margin of ${hundredths(limits.margin)} points. In brackets are one-sided 95% bounds.`
}

/** What each arm keeps, and what it costs. */
export function verdictTables({ arms, limits }: Comparison): Table[] {
  const costed = arms.filter(({ summarizations }) => summarizations.after !== undefined)
  const priced = arms.some(({ costUsd }) => costUsd.after !== undefined)
  const cells = changeCells(
    arms.map(({ difference }) => difference),
    limits.margin,
  )
  return [
    {
      head: ['Strategy', 'verdict', ...CHANGE_HEAD],
      rows: arms.map((arm) => [
        armName(arm),
        { text: arm.verdict, tone: VERDICTS[arm.verdict].tone },
        ...cells(arm.difference),
      ]),
      textColumns: 2,
    },
    {
      head: ['Cost to the agent', 'tokens', 'growth in %', 'summarizations', ...(priced ? ['dollars'] : [])],
      rows: costed.map((arm) => [
        armName(arm),
        fromTo(arm.tokens ?? {}, tokens),
        estimate(arm.tokens && { ...arm.tokens, mean: arm.tokens.growth }, points),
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
  return arm.lost.length + arm.gained.length === 0
    ? []
    : [partsTable(arm), ...whatIsDropped(arm.lost, dropHeading(arm))]
}

/** Short of a regression, single probes may have moved by chance. */
function dropHeading({ verdict }: ArmComparison): string {
  return verdict === 'regression' ? 'What it drops' : 'What it may drop'
}

export function partsTable({ fromUser, byGroup, byKind }: ArmComparison, margin = 0): Table {
  const parts = [
    ...(fromUser ? [{ ...fromUser, name: USERS_WORDS }] : []),
    ...(byGroup.length > 1 ? byGroup : []).map((one) => ({ ...one, name: GROUP_NAMES[one.group] })),
    ...byKind.toSorted((a, b) => a.mean - b.mean).map((one) => ({ ...one, name: `kind: ${cut(one.kind)}` })),
  ]
  const cells = changeCells(parts, margin)
  return { head: ['Of these', ...CHANGE_HEAD], rows: parts.map((part) => [part.name, ...cells(part)]) }
}

const CHANGE_HEAD = ['probes', 'sessions', 'before', 'after', 'change in points']

/** A page draws these changes on one scale, which reaches as far on each side of zero. */
function changeCells(all: readonly (Change | undefined)[], margin: number): (change?: Change) => (string | Span)[] {
  const ends = all.flatMap((one) => [one?.mean, one?.low, one?.high])
  const reach = Math.min(1, Math.max(0.1, 2 * margin, ...ends.map((end = 0) => Math.abs(end))))
  return (measure) => {
    const { probes, sessions, before, after } = measure ?? {}
    const change: Span = {
      ...estimate(measure, points),
      range: measure && { measure, scale: [-reach, reach], rules: [0, -margin] },
    }
    return [count(probes), count(sessions), share(before), share(after), change]
  }
}

function droppedList(arm: ArmComparison): Document {
  const drops = plainDrops(arm.lost)
  const shown = drops.slice(0, MOST_DROPS_SHOWN)
  const list = shown.map((one) => [`${one.kind}: ${detailOf(one)}`, oldWords(one)].filter(Boolean).join(' '))
  const counts = `${plural(arm.lost.length, 'probe')} fell and ${count(arm.gained.length)} rose; gate.json has them all.`
  return [
    drops.length > 0 && `${dropHeading(arm)}, ${shown.length} of ${plural(drops.length, 'detail')}:`,
    { list },
    counts,
  ]
}

/** Each detail once. Those that fell by half or less are in doubt, and are shown only for want of others. */
function plainDrops(lost: readonly ProbeChange[]): ProbeChange[] {
  const doubtful = new Set(lost.filter(({ before, after }) => before - after <= 0.5))
  const plain = doubtful.size < lost.length ? lost.filter((one) => !doubtful.has(one)) : lost
  // A detail may be asked for after several compactions, perhaps as another kind.
  return [...groupBy(plain, (one) => `${one.session} ${wordsOf(one) ?? one.probe}`).values()].flatMap(
    (same) => same[0] ?? [],
  )
}

function detailOf(change: ProbeChange): string {
  const words = excerptAround(oneLine(wordsOf(change) ?? ''), LONGEST_EXAMPLE)
  return `${words && `${words}  `}[${change.session} ${change.probe}]`
}

/** A baseline holds no words. */
function oldWords({ before, after, passages }: ProbeChange): string | undefined {
  const passage = before > after ? passages?.before : passages?.after
  return passage && `The old words: “${excerptAround(oneLine(passage), LONGEST_EXAMPLE)}”`
}

function cut(text: string): string {
  return excerptAround(oneLine(text), LONGEST_CELL - 1)
}

/** A probe in the session's words. A comparison of two baselines has none. */
function wordsOf({ statement, question, expected = [] }: ProbeChange): string | undefined {
  return statement ?? (question ? `${question} (${expected[0]})` : expected[0])
}

/** The lost probes by kind, in their order, the first kinds with examples and where to find them. */
export function whatIsDropped(lost: readonly ProbeChange[], heading: string): Document {
  if (lost.length === 0) return []
  const kinds = [...groupBy(plainDrops(lost), ({ kind }) => kind)]
  const lines = kinds.flatMap(([kind, own], place) => [
    `  ${excerptAround(kind, LONGEST_EXAMPLE)}: ${plural(own.length, 'detail')}`,
    ...(place < KINDS_WITH_EXAMPLES ? examplesOf(own) : []).flatMap((one) => {
      const old = oldWords(one)
      return [`    - ${detailOf(one)}`, ...(old ? [`      ${old}`] : [])]
    }),
  ])
  return [{ lines: [`${heading}:`, ...lines] }]
}

/** From different sessions where there are enough, since a fault of the prompt shows in many. */
function examplesOf(lost: readonly ProbeChange[]): ProbeChange[] {
  const firsts = [...groupBy(lost, ({ session }) => session).values()].flatMap((own) => own[0] ?? [])
  return unique([...firsts, ...lost]).slice(0, EXAMPLES)
}
