import { COMPACTION_SYSTEM_PROMPT } from '../../core/index.js'
import type { ModelRequest } from '../../models/model.js'
import { toModelRequest, withSize } from '../../models/summary-text.js'
import { type ProbeOutcome, replay } from '../../replay/replay.js'
import type { ReplayPlan } from '../../replay/replay-plan.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { EXTRACTIVE, modelName } from '../../settings/model-settings.js'
import { labelOf, summarizerOf } from '../../store/arm.js'
import { addCharges } from '../../store/costs.js'
import { type Charge, probeKey, type ReplayKey, type ReplayTotals, replayKey } from '../../store/records.js'
import type { ArmSetup } from './arm-setup.js'
import { failureOf } from './failures.js'
import { forJudges, type JudgedFindings, judgeSummaries, type Summarized } from './judge-summaries.js'
import { OwnWording } from './own-wording.js'
import { type ProbeResult, probeResult } from './probe-result.js'
import type { SessionWork } from './session-work.js'

/** Replays one session under one strategy, window and repeat, and logs whatever is missing or had failed. */
export async function runArm(work: SessionWork, key: ReplayKey, setUp: () => Promise<ArmSetup>): Promise<void> {
  const { results, emit } = work
  const isDone = (record: { status: string } | undefined): boolean => record !== undefined && record.status !== 'error'
  const open = new Set(
    work.probes.filter(({ probe }) => !isDone(results.probes.get(probeKey({ ...key, probe: probe.id })))),
  )
  const replayed = isDone(results.replays.get(replayKey(key)))
  if (replayed && open.size === 0) return

  const logProbe = ({ probe }: ProbeFacts, result: ProbeResult | undefined): void => {
    if (result) emit({ type: 'probe', ...key, probe: probe.id, ...result })
  }
  const { passes, reason } = await setUp()
  const unasked = new Set(passes.flatMap(({ probes }) => probes).filter((facts) => open.has(facts)))
  for (const facts of open) if (!unasked.has(facts)) logProbe(facts, { status: 'not-applicable', error: reason })
  if (passes.length === 0) return emit({ type: 'replay', ...key, status: 'not-applicable', error: reason })

  const [charges, probeCharges]: [Charge[], Charge[]] = [[], []]
  const summarizer = summarizerOf(work.settings, key)
  const isForeign = work.strategies.some((one) => one.isForeign && one.settings.label === labelOf(key))
  const wording = isForeign && summarizer === EXTRACTIVE ? new OwnWording(work) : undefined
  const summarizeInto = (own: Charge[]): ReplayPlan['summarize'] => {
    const summarize = summariesFrom(summarizer, work, key.repeat, own)
    return wording?.watching(summarize) ?? summarize
  }
  const shared = {
    ...work,
    system: work.session.system,
    summarizer: modelName(summarizer),
    shortSummaries: work.settings.shortSummaries || summarizer === EXTRACTIVE,
    summaryTokens: work.settings.summaryTokens,
    promptCacheTtl: work.settings.promptCacheTtl,
    summarize: summarizeInto(charges),
    summarizeForProbe: summarizeInto(probeCharges),
  }
  const answers: Promise<void>[] = []
  const answer = (facts: ProbeFacts, outcome: ProbeOutcome, judged?: () => Promise<JudgedFindings>): void => {
    if (!unasked.delete(facts)) return
    answers.push(probeResult(work, facts, outcome, key.repeat, judged).then((result) => logProbe(facts, result)))
  }
  try {
    const summarized: Summarized[] = []
    let totals: ReplayTotals | undefined
    for (const pass of passes) {
      // Probes that are done are skipped only once the replay is logged, since it may end at its last probe.
      // They are never skipped with judges, whose one request covers several probes.
      const probes =
        replayed && work.fateJudges.length === 0 ? pass.probes.filter((facts) => open.has(facts)) : pass.probes
      const prompt = (work.prompt === COMPACTION_SYSTEM_PROMPT && pass.strategy.ownPrompt) || work.prompt
      totals = await replay({ ...shared, ...pass, probes, prompt }, (facts, outcome) => {
        const held = forJudges(work, facts, outcome)
        if (held) summarized.push(held)
        else answer(facts, outcome)
      })
    }
    for (const [{ facts, outcome }, judged] of judgeSummaries(work, summarized, key.repeat))
      answer(facts, outcome, judged)
    const [summarizer, summarizerForProbes] = [charges, probeCharges].map((own) =>
      own.length > 0 ? addCharges(own) : undefined,
    )
    if (!replayed)
      emit({ type: 'replay', ...key, status: 'ok', totals, summarizer, summarizerForProbes, wording: wording?.hashes })
  } catch (error) {
    const failure = failureOf(error)
    for (const facts of unasked) logProbe(facts, failure && { status: 'error', ...failure })
    if (failure && !replayed) emit({ type: 'replay', ...key, status: 'error', ...failure })
  }
  await Promise.all(answers)
}

function summariesFrom(
  summarizer: string,
  work: SessionWork,
  repeat: number,
  charges: Charge[],
): ReplayPlan['summarize'] {
  const { prompt, countTokens, recording, settings } = work
  const { summaryTokens } = settings
  if (summarizer === EXTRACTIVE)
    return (request) => work.extractive(request.standIn ?? withSize(request, summaryTokens))
  // A recording is read in the thread that plays, to save a message to the main thread for each summary.
  const recorded = recording?.replies(modelName(summarizer), 'summarizer')
  const ask = recorded
    ? async (request: ModelRequest) => {
        const { text, usage, cut } = recorded(request)
        return { text, charge: { calls: 1, usage, cut: cut ? 1 : 0 } }
      }
    : work.ask(summarizer, 'summarizer')
  return async (request) => {
    const { text, charge } = await ask(toModelRequest(request, { prompt, summaryTokens, repeat, countTokens }))
    charges.push(charge)
    return text
  }
}
