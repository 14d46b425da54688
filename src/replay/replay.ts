import { setImmediate } from 'node:timers/promises'
import { RunStopped } from '../models/model.js'
import { holdsPrompt } from '../models/summary-text.js'
import type { SummaryCall } from '../scoring/find-loss.js'
import { type Findings, inspectContext } from '../scoring/inspect-context.js'
import type { ProbeFacts } from '../scoring/probe-facts.js'
import type { ReplayTotals } from '../store/records.js'
import type { Memory, Setting, Strategy } from '../strategies/strategy.js'
import { groupBy, largest, sum, unique } from '../support/collections.js'
import { assemble, overrun, probeMoment, turnMoment } from './ask-strategy.js'
import { Ceiling } from './ceiling.js'
import { ContextMeter, ContextTally } from './context-meter.js'
import type { ReplayPlan } from './replay-plan.js'
import { Unprompted } from './unprompted.js'

const LONGEST_STRETCH_MS = 50
let lastYield = 0

/** A replay with no model never waits for anything, and would keep Ctrl-C and the progress bar from being heard. */
async function yieldToEvents(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - lastYield < LONGEST_STRETCH_MS) return
  await setImmediate()
  lastYield = performance.now()
  if (signal?.aborted) throw new RunStopped('interrupted', 'Interrupted.')
}

export type ProbeOutcome =
  | {
      status: 'ok'
      blocks: readonly string[]
      summary?: string
      blamedSummary?: string
      tokens: number
      findings: Findings
    }
  | { status: 'refused'; reason: string; ceiling?: boolean }
  | { status: 'error'; error: unknown }

type Report = (facts: ProbeFacts, outcome: ProbeOutcome) => void

/**
 * Plays a session through a strategy, and reports each probe as its turn comes. If the strategy or its summarizer
 * fails on a turn, this rejects, and the later probes go unreported.
 */
export async function replay(plan: ReplayPlan, report: Report): Promise<ReplayTotals | undefined> {
  let memory: Memory | undefined
  const start = (setting: Setting): Memory => {
    memory = plan.strategy.start(setting)
    return memory
  }
  const [played] = await Promise.allSettled([playTurns(plan, start, report)])
  const [closed] = await Promise.allSettled([(async () => memory?.close?.())()])
  // Where both fail, the first failure is the cause.
  if (played.status === 'rejected') throw played.reason
  if (closed.status === 'rejected') throw closed.reason
  return played.value
}

async function playTurns(
  plan: ReplayPlan,
  start: Strategy['start'],
  report: Report,
): Promise<ReplayTotals | undefined> {
  const {
    timeline,
    strategy,
    capacity,
    countTokens,
    prompt,
    system,
    summarizer,
    summaryTokens,
    atTurn,
    promptCacheTtl,
  } = plan
  const calls: SummaryCall[] = []
  let summarizerTokens = 0
  let promptSent = false
  /** The turn that was last observed. */
  let now = 0
  // A strategy may swallow its summarizer's failure and go on without, which would then read as forgetting.
  let outage: { error: unknown } | undefined
  // The agent would never have made a probe's calls, so they belong to that probe alone.
  let probing: { calls: SummaryCall[]; outage?: { error: unknown } } | undefined
  const summarize: Setting['summarize'] = async (request) => {
    const probe = probing
    const reply = await ((probe && plan.summarizeForProbe) ?? plan.summarize)(request).catch((error: unknown) => {
      if (probe) probe.outage ??= { error }
      else outage ??= { error }
      throw error
    })
    promptSent ||= prompt !== undefined && holdsPrompt(`${request.system}\n${request.text}`, prompt)
    const own = probe?.calls ?? calls
    own.push({ turn: now, request: request.text, reply })
    if (atTurn && !probe)
      summarizerTokens += sum([`${request.system}\n\n`, request.text, reply].map((text) => countTokens(text)))
    return reply
  }

  const [unprompted, ceiling] = [new Unprompted(plan), new Ceiling(plan)]
  const memory = start({
    capacity,
    countTokens,
    summarize: unprompted.guard(summarize),
    prompt,
    system,
    summarizer,
    summaryTokens,
    shortSummaries: plan.shortSummaries,
  })
  const probesAt = groupBy(plan.probes, ({ turn }) => turn)
  const tally = new ContextTally(timeline.turns.length)
  // Probes have a meter of their own: a side question must not disturb the prompt cache of the turns.
  const [turnMeter, probeMeter] = [new ContextMeter(countTokens), new ContextMeter(countTokens)]

  const askProbe = async (facts: ProbeFacts): Promise<ProbeOutcome> => {
    const asked = plan.atProbe(facts, facts.query)
    const probe: typeof probing = { calls: [] }
    probing = probe
    const context = await assemble(memory, asked, probeMoment(plan, now, asked, facts.probe.question === undefined))
    const failed = outage ?? probe.outage
    if (failed) throw failed.error
    tally.addRequest(context, `for probe ${facts.probe.id}`)
    const callsSoFar = probe.calls.length > 0 ? [...calls, ...probe.calls] : calls
    const tokens = context.refused ? 0 : probeMeter.measure(context.blocks).tokens
    const reason = context.refused
      ? `It could not fit ${asked.budget} tokens.`
      : overrun(strategy, context, tokens, asked)
    if (reason)
      return { status: 'refused', reason, ceiling: await ceiling.holds(facts, asked, memory, callsSoFar, false) }
    const findings = inspectContext(facts, context, callsSoFar, plan.corpus)
    findings.ceiling = await ceiling.holds(facts, asked, memory, callsSoFar, findings.retained)
    const blamedSummary = callsSoFar[(findings.loss?.summary ?? 0) - 1]?.reply
    const blocks = context.blocks.slice()
    const isSameContext = memory.ignoresQuery || facts.probe.question === undefined
    findings.unprompted = isSameContext
      ? findings.retained
      : await unprompted.holds(facts, (real) => assemble(memory, real, probeMoment(plan, now, real, true)))
    return { status: 'ok', blocks, summary: context.summary?.block, blamedSummary, tokens, findings }
  }

  for (const turn of atTurn ? timeline.turns : timeline.turns.slice(0, Math.max(-1, largest(probesAt.keys())) + 1)) {
    await yieldToEvents(plan.signal)
    if (atTurn) {
      const asked = atTurn(timeline.queries[turn.index] ?? '')
      const context = await assemble(memory, asked, turnMoment(plan, turn.index))
      const { blocks, refused } = context
      tally.addRequest(context, `at turn ${turn.index + 1}`)
      const expired = typeof promptCacheTtl === 'number' && (timeline.pauses[turn.index] ?? 0) > promptCacheTtl
      const { tokens, unchanged } = turnMeter.measure(refused ? [] : blocks)
      const overran = overrun(strategy, context, tokens, asked) !== undefined
      if (refused || overran) tally.addRefused(asked.budget, overran)
      else tally.add(tokens, expired ? 0 : unchanged)
    }
    now = turn.index
    await memory.observe(turn)
    if (outage) throw outage.error
    for (const facts of probesAt.get(now) ?? []) {
      await yieldToEvents(plan.signal)
      report(facts, await askProbe(facts).catch((error: unknown) => ({ status: 'error', error })))
      probing = undefined
    }
  }
  const summarizedAt = unique(calls.map(({ turn }) => turn))
  const { totals: contexts, requests } = tally
  return atTurn && { contexts, requests, summarizations: calls.length, summarizerTokens, summarizedAt, promptSent }
}
