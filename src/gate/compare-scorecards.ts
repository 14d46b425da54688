import { EXTRACTIVE } from '../models/extractive.js'
import { armName, plural } from '../reports/figures.js'
import { NEEDED } from '../sessions/session.js'
import { armKey } from '../store/records.js'
import { RECORDED } from '../strategies/recorded.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { sha256 } from '../support/hash.js'
import { compareArm } from './compare-arm.js'
import {
  type ArmComparison,
  COMPARISON_VERSION,
  type ComparedSide,
  type Comparison,
  type Limits,
} from './comparison.js'
import { armCaveats, describeChanges } from './describe-sides.js'
import type { ArmScores, Conditions, Scorecard } from './scorecard.js'

const WORST_FIRST = ['regression', 'inconclusive', 'pass'] as const

type Side = Conditions & Pick<Scorecard, 'dir'>

/** Two sides that have passed `checkComparable`. Throws an `InputError` where there is nothing to judge on. */
export function compareScorecards(
  before: Scorecard,
  after: Scorecard,
  limits: Limits,
  compactedOnly = before.prompt !== after.prompt,
): Comparison {
  const unfinished = [before.unfinished, after.unfinished].filter(Boolean).join(' ')
  if (unfinished) return incomplete(before, after, limits, unfinished)
  if (before.probesHash !== after.probesHash) {
    throw new InputError(
      `${before.name} and ${after.name} were asked different probes. Write them once with "probes", and run both on that file.`,
    )
  }

  const judgedOn = [before, after].every(hasScoredQuestion) ? 'question' : 'needed'
  const { summarizer, reader, repeats } = after.settings
  const arms: ArmComparison[] = []
  const leftOut: string[] = []
  const caveats = [...after.caveats, ...before.caveats]
  const all = [...before.arms, ...after.arms]
  const summarizing = new Set(
    all.filter((arm) => arm.summarizations && arm.strategy !== RECORDED).map(({ strategy }) => strategy),
  )
  for (const key of unique(all.map(armKey))) {
    const [was, is] = [before, after].map((side) => side.arms.find((arm) => armKey(arm) === key))
    const one = was ?? is
    const summarizes = one !== undefined && summarizing.has(one.strategy)
    if (was && is && (summarizes || !compactedOnly)) {
      const deterministic = (!reader || judgedOn === 'needed') && (summarizer === EXTRACTIVE || !summarizes)
      const arm = compareArm(was, is, { limits, judgedOn, compactedOnly, deterministic })
      arms.push(arm)
      caveats.push(...armCaveats(arm, limits, repeats, deterministic))
    } else if (was && is) leftOut.push(is.strategy)
    else if (one) arms.push(onOneSide(one, was ? before : after))
  }

  const verdict = WORST_FIRST.find((worst) => arms.some((arm) => arm.verdict === worst))
  if (!verdict) throw new InputError(nothingToJudge(after, compactedOnly, compactedOnly && summarizing.size === 0))
  if (leftOut.length > 0) caveats.push(`Left out, since they never used the prompt: ${unique(leftOut).join(', ')}.`)
  if (judgedOn === 'needed') caveats.push('No question is scored, so the verdict rests on the "needed" probes.')
  const reason = overallReason(arms, verdict)
  return { ...heading(before, after, limits, verdict, reason), judgedOn, compactedOnly, arms, caveats: unique(caveats) }
}

/** Figures from part of a run would be taken for a result, so there are none. */
export function incomplete(before: Side, after: Side, limits: Limits, reason: string): Comparison {
  return heading(before, after, limits, 'incomplete', reason)
}

function heading(
  before: Side,
  after: Side,
  limits: Limits,
  verdict: Comparison['verdict'],
  reason: string,
): Comparison {
  const side = ({ name, dir, prompt, settings }: Side): ComparedSide => {
    return { name, dir, promptHash: sha256(prompt), repeats: settings.repeats }
  }
  const promptChanged = before.prompt !== after.prompt
  return {
    ...{ version: COMPARISON_VERSION, verdict, reason, limits },
    basis: after.settings.reader ? 'score' : 'retained',
    judgedOn: 'question',
    promptChanged,
    compactedOnly: promptChanged,
    before: side(before),
    after: side(after),
    arms: [],
    changes: describeChanges(before, after),
    caveats: [],
  }
}

function hasScoredQuestion({ arms }: Scorecard): boolean {
  return arms
    .flatMap(({ sessions }) => sessions.flatMap(({ probes }) => probes))
    .some(({ kind, values }) => kind !== NEEDED && values.some((value) => value !== undefined))
}

function onOneSide({ strategy, window }: ArmScores, { name }: Scorecard): ArmComparison {
  return {
    ...{ strategy, window, verdict: 'not-compared', reason: `Only ${name} has it.` },
    ...{ byKind: [], summarizations: {}, costUsd: {}, lost: [], gained: [], unpaired: 0 },
  }
}

function overallReason(arms: readonly ArmComparison[], verdict: Comparison['verdict']): string {
  const deciding = arms.filter((arm) => arm.verdict === verdict)
  const skipped = arms.filter((arm) => arm.verdict === 'not-compared').map(armName)
  const reasons =
    verdict === 'pass' && deciding.length > 1
      ? [`${plural(deciding.length, 'comparison')} passed.`]
      : deciding.map((arm) => `${armName(arm)}: ${arm.reason}`)
  return [...reasons, ...(skipped.length > 0 ? [`Not compared: ${skipped.join(', ')}.`] : [])].join(' ')
}

function nothingToJudge({ settings }: Scorecard, compactedOnly: boolean, neverFired: boolean): string {
  const start = 'There are no comparable probes'
  if (neverFired) {
    return `${start}: compaction never fired, so the prompt was never used. Lower --window, give longer sessions, or choose a strategy that summarizes.`
  }
  const cures = [
    'Add probes with --plant N or --probes FILE',
    compactedOnly && 'lower --window',
    !settings.reader && 'score more of them with --reader SPEC',
  ]
  const why = compactedOnly ? 'no scored probe had its evidence compacted' : 'none is scored on both sides'
  return `${start}: ${why}. ${cures.filter(Boolean).join(', or ')}.`
}
