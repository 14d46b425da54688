import type { ProbeOutcome } from '../../replay/replay.js'
import { refusedFindings, withFinalFate } from '../../scoring/inspect-context.js'
import { scoreReply } from '../../scoring/match-reply.js'
import { READER_PROMPT, readerBlocks } from '../../scoring/model-prompts.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { NEEDED, type Probe } from '../../sessions/session.js'
import type { ProbeRecord, ReplayKey } from '../../store/records.js'
import { sum } from '../../support/collections.js'
import { allFinished, failureOf } from './failures.js'
import type { JudgedFindings } from './judge-summaries.js'
import type { SessionWork } from './session-work.js'

export type ProbeResult = Omit<ProbeRecord, keyof ReplayKey | 'type' | 'probe'>

/** Turns what a strategy assembled into a result, with the reader's and judges' help. Nothing while a reply is awaited. */
export async function probeResult(
  work: SessionWork,
  facts: ProbeFacts,
  outcome: ProbeOutcome,
  repeat: number,
  judged?: () => Promise<JudgedFindings>,
): Promise<ProbeResult | undefined> {
  const { settings, texts } = work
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
    context: texts.rangesOf(work.corpus.listOf(outcome.blocks)),
    summary: outcome.summary === undefined ? undefined : texts.idOf(outcome.summary),
    blamedSummary: outcome.blamedSummary === undefined ? undefined : texts.idOf(outcome.blamedSummary),
  }
  if (work.compactedOnly && !outcome.findings.compacted) {
    return { status: 'ok', ...withFinalFate(outcome.findings), ...assembled }
  }
  try {
    // Both are asked at once, so that they share a batch.
    const [findings, reply] = await allFinished([
      judged?.() ?? withFinalFate(outcome.findings),
      reader ? askReader(work, reader, probe, outcome.blocks, repeat) : undefined,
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
  { settings, session, countTokens, limitPrompts, ask }: SessionWork,
  reader: string,
  probe: Probe,
  contextBlocks: readonly string[],
  repeat: number,
): Promise<Pick<ProbeRecord, 'answer' | 'match' | 'reader'>> {
  const { text: answer, charge } = await limitPrompts(() => {
    const blocks = readerBlocks(contextBlocks, probe, session.system)
    const promptTokens = sum([READER_PROMPT, ...blocks].map((block) => countTokens(block)))
    const maxTokens = settings.outputReserve
    return ask(reader, 'reader')({ system: READER_PROMPT, text: blocks.join(''), maxTokens, promptTokens, repeat })
  })
  return { answer, match: scoreReply(answer, probe), reader: charge }
}

function failed(error: unknown): ProbeResult | undefined {
  const failure = failureOf(error)
  return failure && { status: 'error', ...failure }
}
