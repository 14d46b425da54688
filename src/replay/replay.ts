import type { Summarize } from '../core/summarise-turns.js'
import type { SummaryCall } from '../scoring/context/find-loss.js'
import { type Findings, inspectContext } from '../scoring/context/inspect-context.js'
import type { ProbeFacts } from '../scoring/context/probe-facts.js'
import type { ReplayTotals } from '../store/records.js'
import type { Context, Memory, Strategy } from '../strategies/strategy.js'
import { groupBy, sum, unique } from '../support/collections.js'
import type { CountTokens } from '../tokens/tokenizer.js'
import type { Timeline } from '../turns/timeline.js'
import { ContextMeter } from './context-meter.js'
import { ContextTally } from './context-tally.js'
import { pause } from './pause.js'
import { Unprompted } from './unprompted.js'

/** A query as the strategy gets it, and the budget that goes with it. */
export interface Asked {
  query: string
  budget: number
}

export interface ReplayPlan {
  timeline: Timeline
  strategy: Strategy
  capacity: number
  /** Absent where there is a budget only at the probes. The replay then ends at the last of them, with no totals. */
  atTurn?(query: string): Asked
  probes: readonly ProbeFacts[]
  atProbe(facts: ProbeFacts): Asked
  prompt?: string
  signal?: AbortSignal
  summarize: Summarize
  countTokens: CountTokens
  normalised(text: string): string
}

export type ProbeOutcome =
  | { status: 'ok'; blocks: readonly string[]; summary?: string; tokens: number; findings: Findings }
  | { status: 'refused'; reason: string }
  | { status: 'error'; error: unknown }

/**
 * Plays a session through a strategy, and reports each probe as its turn comes. If the strategy or its summarizer
 * fails on a turn, this rejects, and the later probes go unreported.
 */
export async function replay(
  plan: ReplayPlan,
  report: (facts: ProbeFacts, outcome: ProbeOutcome) => void,
): Promise<ReplayTotals | undefined> {
  const { timeline, strategy, capacity, countTokens, prompt, atTurn } = plan
  const calls: SummaryCall[] = []
  let summarizerTokens = 0
  let promptSent = false
  let now = 0
  // A strategy may swallow its summarizer's failure and go on without, which would then read as forgetting.
  let outage: { error: unknown } | undefined
  const summarize: Summarize = async (request) => {
    const reply = await plan.summarize(request).catch((error: unknown) => {
      outage ??= { error }
      throw error
    })
    promptSent ||= prompt !== undefined && `${request.system}\n${request.text}`.includes(prompt)
    calls.push({ turn: now, request: request.text, reply })
    if (atTurn) summarizerTokens += sum([`${request.system}\n\n`, request.text, reply].map((text) => countTokens(text)))
    return reply
  }

  const unprompted = new Unprompted(plan)
  const memory = strategy.start({ capacity, countTokens, summarize: unprompted.guard(summarize), prompt })
  const probesAt = groupBy(plan.probes, ({ turn }) => turn)
  const tally = new ContextTally(timeline.turns.length)
  // Probes have a meter of their own: a side question must not disturb the prompt cache of the turns.
  const [turnMeter, probeMeter] = [new ContextMeter(countTokens), new ContextMeter(countTokens)]

  const ask = async (facts: ProbeFacts): Promise<ProbeOutcome> => {
    const asked = plan.atProbe(facts)
    const context = await assemble(memory, asked)
    if (outage) throw outage.error
    if (context.refused) return { status: 'refused', reason: `It could not fit ${asked.budget} tokens.` }
    const { tokens } = probeMeter.measure(context.blocks)
    if (tokens > asked.budget && !strategy.ignoresWindow) {
      return { status: 'refused', reason: `It overran its budget: ${tokens} tokens of ${asked.budget}.` }
    }
    const findings = inspectContext(facts, context, calls, plan.normalised)
    const blocks = context.blocks.slice()
    const same = memory.ignoresQuery || facts.probe.question === undefined
    findings.unprompted = same ? findings.retained : await unprompted.holds(facts, (real) => assemble(memory, real))
    return { status: 'ok', blocks, summary: context.summary?.block, tokens, findings }
  }

  for (const turn of atTurn ? timeline.turns : timeline.turns.slice(0, Math.max(-1, ...probesAt.keys()) + 1)) {
    await pause(plan.signal)
    now = turn.index
    if (atTurn) {
      const asked = atTurn(timeline.queries[now] ?? '')
      const { blocks, refused } = await assemble(memory, asked)
      const { tokens, unchanged } = turnMeter.measure(refused ? [] : blocks)
      const overran = tokens > asked.budget && !strategy.ignoresWindow
      if (refused || overran) tally.addRefused(asked.budget, overran)
      else tally.add(tokens, unchanged)
    }
    await memory.observe(turn)
    if (outage) throw outage.error
    for (const facts of probesAt.get(now) ?? []) {
      await pause(plan.signal)
      report(facts, await ask(facts).catch((error: unknown) => ({ status: 'error', error })))
    }
  }
  const summarizedAt = unique(calls.map(({ turn }) => turn))
  return atTurn && { contexts: tally.totals, summarizations: calls.length, summarizerTokens, summarizedAt, promptSent }
}

async function assemble(memory: Memory, { query, budget }: Asked): Promise<Context> {
  const context = await memory.assemble(query, budget)
  if (!Array.isArray(context?.blocks) || context.blocks.some((block) => typeof block !== 'string'))
    throw new TypeError('assemble() has to return { blocks: string[] }.')
  return context
}
