import type { ProbeRecord } from '../../store/records.js'
import type { Context } from '../../strategies/strategy.js'
import { memoize } from '../../support/collections.js'
import { joinNormalised } from '../../text/normalise.js'
import { isKept } from './evidence-kept.js'
import { findLoss, type SummaryCall } from './find-loss.js'
import type { ProbeFacts } from './probe-facts.js'
import { holds, toLiteral } from './retention.js'

export type Findings = Pick<
  ProbeRecord,
  'retained' | 'unprompted' | 'evidenceKept' | 'compacted' | 'summariesSince' | 'loss'
>

/** All that can be told of a probe without a model, from the context's text. */
export function inspectContext(
  { probe, evidence, literal }: ProbeFacts,
  context: Context,
  calls: readonly SummaryCall[],
  normalised: (text: string) => string,
): Findings {
  if (evidence.length === 0) return {}
  const { blocks, summary } = context
  // A summary cannot earn `evidence_kept`, even one that quotes.
  const verbatim = summary ? blocks.filter((block) => block !== summary.block) : blocks
  const verbatimText = memoize<void, string>(() => verbatim.join(''))
  const missing = evidence.filter((item) => !isKept(item, verbatim, verbatimText))
  const plain = memoize<void, string>(() => joinNormalised(blocks.map(normalised)))
  const inOneBlock = (): boolean => evidence.some(({ text }) => blocks.includes(text) && holdsLiteral(text))
  const holdsLiteral = (text: string): boolean => literal !== undefined && holds(normalised(text), literal)
  const retained = literal && (inOneBlock() || holds(plain(), literal))

  const oldest = Math.min(...evidence.map(({ turn }) => turn))
  const covered = summary?.coveredTurns ?? (calls.length > 0 && !context.omissions ? Infinity : 0)
  const findings: Findings = {
    retained,
    evidenceKept: missing.length === 0,
    compacted: missing.some(({ turn }) => turn < covered),
    summariesSince: calls.length - 1 - calls.findLastIndex(({ turn }) => turn < oldest),
  }
  if (retained || missing.length === 0) return findings

  const answerFirst = missing.toSorted((a, b) => Number(holdsLiteral(b.text)) - Number(holdsLiteral(a.text)))
  const loss = findLoss({ missing: answerFirst, literal, context, calls, normalised })
  const survivor = literal && probe.stale?.find((value) => holds(plain(), toLiteral([value], probe.cues)))
  if (!survivor) return { ...findings, loss }
  return { ...findings, loss: { cause: 'stale', detail: `Only the earlier "${survivor}" is there. ${loss.detail}` } }
}

/** A strategy that cannot fit the budget has no context, and so has kept nothing. */
export function refusedFindings({ literal, evidence }: ProbeFacts, reason: string): Findings {
  const evidenceKept = evidence.length > 0 ? false : undefined
  const retained = literal && false
  return { retained, unprompted: retained, evidenceKept, loss: { cause: 'refused', detail: reason } }
}
