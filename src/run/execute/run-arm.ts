import { COMPACTION_SYSTEM_PROMPT } from '../../core/index.js'
import { SUMMARY_TOKENS } from '../../core/summarise-turns.js'
import type { SummaryRequest } from '../../models/endpoint/summary-request.js'
import { EXTRACTIVE } from '../../models/extractive.js'
import { filledPrompt, sizeNote } from '../../models/summary-text.js'
import { replay } from '../../replay/replay.js'
import type { ReplayPlan } from '../../replay/replay-plan.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { addCharges } from '../../store/costs.js'
import { type Charge, probeKey, type ReplayKey, type ReplayTotals, replayKey } from '../../store/records.js'
import type { ArmSetup } from './arm-setup.js'
import { failureOf, type SessionContext } from './contexts.js'
import { type ProbeResult, probeResult } from './probe-result.js'

/** Replays one session under one strategy, window and repeat, and logs whatever is missing or had failed. */
export async function runArm(context: SessionContext, key: ReplayKey, setUp: () => Promise<ArmSetup>): Promise<void> {
  const { results, emit } = context
  const isDone = (record: { status: string } | undefined): boolean => record !== undefined && record.status !== 'error'
  const open = new Set(
    context.probes.filter(({ probe }) => !isDone(results.probes.get(probeKey({ ...key, probe: probe.id })))),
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
  const shared = {
    ...context,
    system: context.session.system,
    summarizer: context.settings.summarizer,
    summaryTokens: context.settings.summaryTokens,
    promptCacheTtl: context.settings.promptCacheTtl,
    summarize: summarizerOf(context, key.repeat, charges),
    summarizeForProbe: summarizerOf(context, key.repeat, probeCharges),
  }
  const answers: Promise<void>[] = []
  try {
    let totals: ReplayTotals | undefined
    for (const pass of passes) {
      // Every probe is asked until the replay itself is logged, as its length may depend on them.
      const probes = replayed ? pass.probes.filter((facts) => open.has(facts)) : pass.probes
      const prompt = (context.prompt === COMPACTION_SYSTEM_PROMPT && pass.strategy.ownPrompt) || context.prompt
      totals = await replay({ ...shared, ...pass, probes, prompt }, (facts, outcome) => {
        if (!unasked.delete(facts)) return
        answers.push(probeResult(context, facts, outcome, key.repeat).then((result) => logProbe(facts, result)))
      })
    }
    const [summarizer, summarizerForProbes] = [charges, probeCharges].map((own) =>
      own.length > 0 ? addCharges(own) : undefined,
    )
    if (!replayed) emit({ type: 'replay', ...key, status: 'ok', totals, summarizer, summarizerForProbes })
  } catch (error) {
    const failure = failureOf(error)
    for (const facts of unasked) logProbe(facts, failure && { status: 'error', ...failure })
    if (failure && !replayed) emit({ type: 'replay', ...key, status: 'error', ...failure })
  }
  await Promise.all(answers)
}

function summarizerOf(context: SessionContext, repeat: number, charges: Charge[]): ReplayPlan['summarize'] {
  const { summarizer, summaryTokens } = context.settings
  const sized = (request: SummaryRequest): SummaryRequest =>
    summaryTokens && request.maxTokens === undefined
      ? { ...request, text: request.text + sizeNote(summaryTokens), maxTokens: summaryTokens }
      : request
  if (summarizer === EXTRACTIVE) return (request) => context.extractive(request.standIn ?? sized(request))
  const ask = context.ask(summarizer, 'summarizer')
  return async (request) => {
    const { system, text, messages, maxTokens = SUMMARY_TOKENS } = inSlots(sized(request), context.prompt)
    const promptTokens = context.countTokens(system) + context.countTokens(text)
    const reply = await ask({ system, text, messages, maxTokens, promptTokens, repeat })
    charges.push(reply.charge)
    return reply.text
  }
}

/** A prompt with a slot for the history is the whole request. What a function of messages sends goes as it is. */
function inSlots(request: SummaryRequest, prompt: string): SummaryRequest {
  const text = request.system === prompt && !request.standIn ? filledPrompt(prompt, request.text) : undefined
  return text === undefined ? request : { ...request, system: '', text }
}
