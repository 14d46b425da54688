import type { Claim } from '../../details/fate/fate.js'
import { askAndRead, CallFailed } from '../../models/model.js'
import type { ProbeOutcome } from '../../replay/replay.js'
import { type Findings, refusedFindings, withFinalFate } from '../../scoring/inspect-context.js'
import { scoreReply } from '../../scoring/match-reply.js'
import { fateRequest, majorityFate, READER_PROMPT, readerBlocks, readFate } from '../../scoring/model-prompts.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { NEEDED, type Probe } from '../../sessions/session.js'
import type { FateVerdict, ProbeRecord, ReplayKey } from '../../store/records.js'
import { sum } from '../../support/collections.js'
import { allFinished, failureOf, type SessionContext } from './contexts.js'

/** Each judge's verdict on a fate that the rule left unclear. It rejects where asking again could do better. */
export function askForFate(
  context: SessionContext,
  claim: Claim,
  blocks: readonly string[],
  repeat: number,
): Promise<FateVerdict[]> {
  return context.limitPrompts(async () => {
    const request = fateRequest(claim, blocks, context.countTokens, repeat)
    const ask = async (judge: string): Promise<FateVerdict> => {
      try {
        const { value: fate, charge } = await askAndRead(context.ask(judge, 'judge'), request, readFate)
        return { judge, fate, charge }
      } catch (error) {
        // A cache from before judges settled fates has none of these replies, and still has to give its run again.
        if (error instanceof CallFailed && ['refusal', 'overflow', 'cache-miss'].includes(error.fault)) return { judge }
        throw error
      }
    }
    return allFinished(context.fateJudges.map(ask))
  })
}

export type ProbeResult = Omit<ProbeRecord, keyof ReplayKey | 'type' | 'probe'>

/** Turns what a strategy assembled into a result, with the reader's and judges' help. Nothing where that is put off. */
export async function probeResult(
  context: SessionContext,
  facts: ProbeFacts,
  outcome: ProbeOutcome,
  repeat: number,
): Promise<ProbeResult | undefined> {
  const { settings, texts } = context
  const { probe } = facts
  const reader = probe.kind === NEEDED || probe.statement !== undefined ? undefined : settings.reader
  if (outcome.status === 'error') return failed(outcome.error)
  if (outcome.status === 'refused') {
    return {
      status: 'refused',
      ...refusedFindings(facts, outcome.reason),
      ceiling: outcome.ceiling,
      match: reader ? 0 : undefined,
    }
  }

  const assembled = {
    contextTokens: outcome.tokens,
    context: texts.rangesOf(context.corpus.listOf(outcome.blocks)),
    summary: outcome.summary === undefined ? undefined : texts.idOf(outcome.summary),
    blamedSummary: outcome.blamedSummary === undefined ? undefined : texts.idOf(outcome.blamedSummary),
  }
  if (context.compactedOnly && !outcome.findings.compacted) {
    return { status: 'ok', ...withFinalFate(outcome.findings), ...assembled }
  }
  try {
    // Both are asked at once, so that they share a batch.
    const [findings, reply] = await allFinished([
      withJudgedFate(context, facts, outcome, repeat),
      reader ? askReader(context, reader, probe, outcome.blocks, repeat) : undefined,
    ])
    return { status: 'ok', ...findings, ...assembled, ...reply }
  } catch (error) {
    const result = failed(error)
    // Asking again would end the same way, and neither says anything of the strategy's memory.
    const final = result?.fault === 'overflow' || result?.fault === 'refusal'
    return result && { ...result, ...assembled, status: final ? 'not-applicable' : 'error' }
  }
}

async function askReader(
  { settings, session, countTokens, limitPrompts, ask }: SessionContext,
  reader: string,
  probe: Probe,
  context: readonly string[],
  repeat: number,
): Promise<Pick<ProbeRecord, 'answer' | 'match' | 'reader'>> {
  const { text: answer, charge } = await limitPrompts(() => {
    const blocks = readerBlocks(context, probe, session.system)
    const promptTokens = sum([READER_PROMPT, ...blocks].map((block) => countTokens(block)))
    const maxTokens = settings.outputReserve
    return ask(reader, 'reader')({ system: READER_PROMPT, text: blocks.join(''), maxTokens, promptTokens, repeat })
  })
  return { answer, match: scoreReply(answer, probe), reader: charge }
}

async function withJudgedFate(
  context: SessionContext,
  { claim }: ProbeFacts,
  { findings, blocks }: { findings: Findings; blocks: readonly string[] },
  repeat: number,
): Promise<Findings & Pick<ProbeRecord, 'fateVerdicts'>> {
  if (!claim || findings.fate !== 'unclear' || context.fateJudges.length === 0) return withFinalFate(findings)
  const fateVerdicts = await askForFate(context, claim, blocks, repeat)
  return { ...withFinalFate(findings, majorityFate(fateVerdicts.map(({ fate }) => fate))), fateVerdicts }
}

function failed(error: unknown): ProbeResult | undefined {
  const failure = failureOf(error)
  return failure && { status: 'error', ...failure }
}
