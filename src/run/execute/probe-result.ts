import type { ProbeOutcome } from '../../replay/replay.js'
import { refusedFindings } from '../../scoring/context/inspect-context.js'
import type { ProbeFacts } from '../../scoring/context/probe-facts.js'
import { scoreReply } from '../../scoring/reply/match-reply.js'
import { READER_PROMPT, readerBlocks } from '../../scoring/reply/reader-prompt.js'
import { NEEDED } from '../../sessions/session.js'
import type { ProbeRecord, ReplayKey } from '../../store/records.js'
import { sum } from '../../support/collections.js'
import { failureOf, type SessionContext } from './contexts.js'

export type ProbeResult = Omit<ProbeRecord, keyof ReplayKey | 'type' | 'probe'>

/** Turns what a strategy assembled into a result, asking the reader if there is one. Nothing where that is put off. */
export async function probeResult(
  context: SessionContext,
  facts: ProbeFacts,
  outcome: ProbeOutcome,
  repeat: number,
): Promise<ProbeResult | undefined> {
  const { settings, texts, countTokens } = context
  const { probe } = facts
  const reader = probe.kind === NEEDED ? undefined : settings.reader
  if (outcome.status === 'error') return failed(outcome.error)
  if (outcome.status === 'refused') {
    return { status: 'refused', ...refusedFindings(facts, outcome.reason), match: reader ? 0 : undefined }
  }

  const assembled = {
    contextTokens: outcome.tokens,
    context: texts.rangesOf(outcome.blocks),
    summary: outcome.summary === undefined ? undefined : texts.idOf(outcome.summary),
  }
  if (!reader) return { status: 'ok', ...outcome.findings, ...assembled }
  try {
    const { text: answer, charge } = await context.limitPrompts(() => {
      const blocks = readerBlocks(outcome.blocks, probe, context.session.system)
      const promptTokens = sum([READER_PROMPT, ...blocks].map((block) => countTokens(block)))
      const maxTokens = settings.outputReserve
      return context.ask(
        reader,
        'reader',
      )({ system: READER_PROMPT, text: blocks.join(''), maxTokens, promptTokens, repeat })
    })
    return { status: 'ok', ...outcome.findings, ...assembled, answer, match: scoreReply(answer, probe), reader: charge }
  } catch (error) {
    const result = failed(error)
    // Asking again would end the same way, and neither says anything of the strategy's memory.
    const final = result?.fault === 'overflow' || result?.fault === 'refusal'
    return result && { ...result, ...assembled, status: final ? 'not-applicable' : 'error' }
  }
}

function failed(error: unknown): ProbeResult | undefined {
  const failure = failureOf(error)
  return failure && { status: 'error', ...failure }
}
