import { NO_READER } from '../../scoring/caveats.js'
import { EXTRACTIVE, isRecorded } from '../../settings/model-settings.js'
import { changedSettings } from '../../settings/settings.js'
import { armKey, budgetOf, labelOf, strategyOf } from '../../store/arm.js'
import { BUILT_IN } from '../../strategies/built-in/index.js'
import { unique } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { sha256 } from '../../support/hash.js'
import { armName, plural } from '../../text/figures.js'
import type { ArmScores, Conditions, ProbeScore, Scorecard } from '../scorecard.js'
import { isMeasured, nothingToLose } from './blind-spots.js'
import { onCommonGround } from './common-ground.js'
import { compareArm } from './compare-arm.js'
import {
  type ArmComparison,
  COMPARISON_VERSION,
  type ComparedSide,
  type Comparison,
  JUDGED_GROUPS,
  type JudgedGroup,
  type Limits,
} from './comparison.js'
import { callsSummarizer, nothingToJudge, usesPrompt } from './nothing-to-judge.js'
import { acrossScorers } from './other-scorer.js'
import { isByFate } from './pair-probes.js'

/** What differs between two comparable sides, a sentence each. */
function describeChanges(before: Conditions, after: Conditions): string[] {
  const strategies = after.settings.strategies.flatMap(({ label, use, parameters, sourceHash }) => {
    const was = before.settings.strategies.find((one) => one.label === label)
    if (!was) return []
    const changes = [
      ...(was.sourceHash && sourceHash ? [] : changedSettings({ use: was.use }, { use })),
      ...(was.sourceHash === sourceHash ? [] : ["its plugin's source changed"]),
      ...changedSettings(was.parameters, parameters),
    ]
    return changes.length > 0 ? `The strategy ${label}: ${changes.join('; ')}.` : []
  })
  const [was, is] = [before, after].map(({ settings }) => ({
    '--summary-tokens': settings.summaryTokens,
    shortSummaries: settings.shortSummaries || settings.summarizer === EXTRACTIVE,
  }))
  const size = changedSettings(was ?? {}, is ?? {}).map((change) => `${change}.`)
  return [...(before.prompt === after.prompt ? [] : ['The compaction prompt changed.']), ...size, ...strategies]
}

/** What one arm's verdict does not rest on. */
function armCaveats({ unpaired, notJudged: { tooShort }, ...arm }: ArmComparison): string[] {
  const short = tooShort?.sessions
  return [
    unpaired > 0 && `For ${armName(arm)}, ${plural(unpaired, 'probe')} scored on one side only went uncounted.`,
    short &&
      `For ${armName(arm)}, ${plural(short.length, 'session is', 'sessions are')} too short to compact, and so not judged${short.length === 1 ? `: "${short[0]}"` : ''}.`,
  ].filter((note) => typeof note === 'string')
}

const NO_JUDGE =
  'No judge read the summaries. The rules that took its place go by shared words, so a change of style can look like a loss: add --judge SPEC to both sides.'

/** The two runs' own notes. One that is known to be true of only one names its side. */
function sideCaveats(before: Scorecard, after: Scorecard, basis: Comparison['basis']): string[] {
  // A baseline keeps no notes of its run, so its silence does not set the other side apart.
  const shared =
    before.dir && after.dir
      ? after.caveats.filter((note) => before.caveats.includes(note))
      : [...before.caveats, ...after.caveats]
  const isUnjudged = basis !== 'retained' && after.settings.judges.length === 0 && after.arms.some(callsSummarizer)
  const own = (side: string, { caveats }: Scorecard): string[] =>
    caveats.filter((note) => !shared.includes(note)).map((note) => `${side}: ${note}`)
  return [
    ...shared.flatMap((note) => (note === NO_READER && basis === 'fate' ? [] : note)),
    ...(isUnjudged ? [NO_JUDGE] : []),
    ...own('Before', before),
    ...own('After', after),
  ]
}

const WORST_FIRST = ['regression', 'inconclusive', 'pass'] as const

type Side = Conditions & Pick<Scorecard, 'dir'>

interface Trial {
  /** The sides can differ in nothing but the prompt. */
  promptOnly?: boolean
  /** How many times the verdict may be asked for as repeats are added. */
  stages?: number
}

/** Two sides that have passed `checkComparable`. Throws an `InputError` where there is nothing to judge on. */
export function compareScorecards(earlier: Scorecard, later: Scorecard, limits: Limits, trial?: Trial): Comparison {
  return acrossScorers(earlier, later, (before, after) => compareAlike(before, after, limits, trial))
}

function compareAlike(
  earlier: Scorecard,
  later: Scorecard,
  limits: Limits,
  { promptOnly = false, stages = 1 }: Trial = {},
): Comparison {
  const [before, after, leftOut] = onCommonGround(earlier, later)
  const unfinished = [before.unfinished, after.unfinished].filter(Boolean).join(' ')
  if (unfinished) return incomplete(before, after, limits, unfinished)
  if (after.settings.probeWriter && before.probesHash !== after.probesHash) {
    throw new InputError(
      `${before.name} and ${after.name} were asked different probes. Write them once with "probes", and run both on that file.`,
    )
  }

  const { summarizer, reader, judges } = after.settings
  // Only a model paraphrases.
  const basis = reader ? 'score' : summarizer !== EXTRACTIVE && [before, after].every(hasFates) ? 'fate' : 'retained'
  const judgedOn =
    JUDGED_GROUPS.find((group) => [before, after].some((side) => measures(side, group, basis))) ?? 'question'
  const arms: ArmComparison[] = []
  const compactedOnly = promptOnly || before.prompt !== after.prompt
  const controls: ArmComparison[] = []
  const withoutPrompt: string[] = []
  let promptJudged = false
  const caveats = [...leftOut, ...sideCaveats(before, after, basis)]
  const all = [...before.arms, ...after.arms]
  const summarizing = new Set(all.filter(callsSummarizer).map(({ strategy }) => strategy))
  for (const key of unique(all.map(armKey))) {
    const [was, is] = [before, after].map((side) => side.arms.find((arm) => armKey(arm) === key))
    if (!was || !is) {
      // A strategy that was renamed or left out may be the very one that got worse.
      const missing = `Only ${before.name} has it. Run it too, or renew the baseline without it.`
      if (was) arms.push({ ...notCompared(was, missing), verdict: 'inconclusive' })
      if (is) arms.push(notCompared(is, `Only ${after.name} has it.`))
      continue
    }
    const summarizes = summarizing.has(labelOf(is))
    const onTrial = compactedOnly && usesPrompt(was, is)
    if (promptOnly && !onTrial) {
      if (summarizing.has(is.strategy)) arms.push(notCompared(is, 'No request to the summarizer held the prompt.'))
      else withoutPrompt.push(is.strategy)
      continue
    }
    const sameSummaries = summarizer === EXTRACTIVE || (isRecorded(summarizer) && !onTrial)
    const isJudged = judges.length > 0 && (summarizes || budgetOf(is).kind === 'recorded')
    const deterministic = (!reader || judgedOn !== 'question') && !isJudged && (sameSummaries || !summarizes)
    const [old, own] = [before, after].map(({ settings }) => strategyOf(settings, is))
    const isUnjudged = !deterministic && judges.length === 0
    const sameCode = own?.sourceHash ? own.sourceHash === old?.sourceHash : undefined
    const arm = compareArm(was, is, {
      sameCode,
      isUnjudged,
      limits,
      basis,
      compactedOnly: onTrial,
      deterministic,
      stages,
    })
    const isOurs = BUILT_IN.some(({ name }) => name === own?.use)
    if (isOurs && deterministic && arm.reason === nothingToLose(arm.difference, limits)) controls.push(arm)
    arms.push(arm)
    caveats.push(...armCaveats(arm))
    if (onTrial) promptJudged ||= arm.verdict !== 'not-compared'
    else if (compactedOnly) withoutPrompt.push(armName(is))
  }

  // A control such as `none` is meant to keep nothing. It passes nothing, and holds back no other arm's pass.
  if (arms.some(({ verdict }) => verdict === 'pass')) for (const arm of controls) arm.verdict = 'not-compared'
  const verdict = WORST_FIRST.find((worst) => arms.some((arm) => arm.verdict === worst))
  // Strategies that never met the prompt can fail the gate, but cannot pass it on the prompt's behalf.
  if (!verdict || (compactedOnly && !promptJudged && verdict !== 'regression')) {
    throw new InputError(nothingToJudge(before, after, compactedOnly))
  }
  if (withoutPrompt.length > 0) {
    const how = promptOnly ? 'Left out' : 'Judged on all probes'
    caveats.push(`${how}, since they never used the prompt: ${unique(withoutPrompt).join(', ')}.`)
  }
  const reason = overallReason(arms, verdict)
  return {
    ...heading(before, after, limits, verdict, reason),
    basis,
    judgedOn,
    compactedOnly,
    arms,
    caveats: unique(caveats),
  }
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
    basis: after.settings.reader ? 'score' : 'fate',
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

function probesOf({ arms }: Scorecard): ProbeScore[] {
  return arms.flatMap(({ sessions }) => sessions.flatMap(({ probes }) => probes))
}

function hasFates(side: Scorecard): boolean {
  return probesOf(side).every(({ said }) => said)
}

function measures(side: Scorecard, group: JudgedGroup, basis: Comparison['basis']): boolean {
  const byFate = isByFate(group, basis)
  return probesOf(side).some(
    (probe) => probe.group === group && isMeasured({ ...probe, values: (byFate && probe.said) || probe.values }),
  )
}

function notCompared({ strategy, window }: ArmScores, reason: string): ArmComparison {
  return {
    ...{ strategy, window, verdict: 'not-compared', reason },
    notJudged: { notCompacted: 0, unscored: 0 },
    ...{ byGroup: [], byKind: [], summarizations: {}, costUsd: {}, lost: [], gained: [], unchanged: {}, unpaired: 0 },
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
