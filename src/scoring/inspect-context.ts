import type { FateFinding } from '../details/fate/fate.js'
import { sentencesOf } from '../details/fate/sentences.js'
import type { Loss, ProbeRecord } from '../store/records.js'
import type { Context } from '../strategies/strategy.js'
import { memoize, smallest } from '../support/collections.js'
import type { Corpus } from '../text/corpus.js'
import { wordsOfItem } from '../turns/timeline.js'
import type { TurnMessage, TurnToolCall } from '../turns/turn.js'
import type { SummaryCall } from './find-loss.js'
import { findLoss } from './find-loss.js'
import type { ProbeFacts } from './probe-facts.js'
import { contextHolds, holds, summaryHolds, toLiteral } from './retention.js'

/** A shorter text could turn up by chance inside another. */
const DISTINCTIVE_LENGTH = 24

/** Whether the item is among the blocks word for word, however the strategy has labelled it. */
function isKept(item: TurnMessage | TurnToolCall, blocks: readonly string[], joined: () => string): boolean {
  if (blocks.includes(item.text)) return true
  const parts = wordsOfItem(item)
  if (parts.length === 0) return joined().includes(item.text)
  if (parts.some(({ length }) => length >= DISTINCTIVE_LENGTH)) return parts.every((part) => joined().includes(part))
  const text = `\n${joined()}\n`
  return text.includes(item.text) || parts.every((part) => text.includes(`: ${part}\n`) || text.includes(`\n${part}\n`))
}

export type Findings = Pick<
  ProbeRecord,
  | 'retained'
  | 'firstRule'
  | 'unprompted'
  | 'ceiling'
  | 'besideStale'
  | 'evidenceKept'
  | 'fate'
  | 'passage'
  | 'mayBeParaphrased'
  | 'compacted'
  | 'summariesSince'
  | 'loss'
>

const ONLY_THE_WORDS: Loss = {
  cause: 'unknown',
  detail: "The answer's words are in the context, but in no sentence that says it.",
}

/** All that can be told of a probe without a model, from the context's text. `loss` is as if the detail were lost. */
export function inspectContext(
  { probe, evidence, literal, fateIn }: ProbeFacts,
  context: Context,
  calls: readonly SummaryCall[],
  corpus: Corpus,
): Findings {
  if (!fateIn) return {}
  const { blocks, summary } = context
  // A summary cannot earn `evidence_kept`, even one that quotes.
  const verbatim = summary ? blocks.filter((block) => block !== summary.block) : blocks
  const verbatimText = memoize<void, string>(() => verbatim.join(''))
  const missing = evidence.filter((item) => !isKept(item, verbatim, verbatimText))
  const inOneBlock = (): boolean => evidence.some(({ text }) => blocks.includes(text) && holdsLiteral(text))
  const holdsLiteral = (text: string): boolean =>
    literal !== undefined && holds(corpus.pieceOf(text).normalised, literal)
  const asWritten = literal && (inOneBlock() || contextHolds(corpus.listOf(blocks), literal))
  const retained = literal && (asWritten || summaryHolds(corpus.pieceOf(summary?.block ?? '').normalised, literal))
  const firstRule =
    asWritten ||
    (literal?.longerNames?.length ? contextHolds(corpus.listOf(blocks), { ...literal, longerNames: [] }) : asWritten)

  const staleValue = (): string | undefined =>
    literal && probe.stale?.find((value) => contextHolds(corpus.listOf(blocks), toLiteral([value], probe.cues)))

  const oldest = smallest(evidence.map(({ turn }) => turn))
  const covered = summary?.coveredTurns ?? (calls.length > 0 && !context.omissions ? Infinity : 0)
  const findings: Findings = {
    retained,
    firstRule: firstRule === retained ? undefined : firstRule,
    besideStale: retained && probe.stale?.length ? staleValue() !== undefined : undefined,
    evidenceKept: missing.length === 0,
    compacted: missing.some(({ turn }) => turn < covered),
    summariesSince: calls.length - 1 - calls.findLastIndex(({ turn }) => turn < oldest),
  }
  if (missing.length === 0) return { ...findings, fate: 'kept' }
  const { fate, passage } = fateIn(blocks)
  Object.assign(findings, { fate, passage })
  if (fate === 'kept') return findings
  // What stands word for word is no paraphrase, however like the detail it is.
  if (fate === 'unclear')
    findings.mayBeParaphrased = isInProse(summary ? fateIn([summary.block], { fateOnly: true }) : { fate, passage })
  if (retained) return { ...findings, loss: ONLY_THE_WORDS }

  const answerFirst = missing.toSorted((a, b) => Number(holdsLiteral(b.text)) - Number(holdsLiteral(a.text)))
  const loss = findLoss({ missing: answerFirst, literal, fateIn, context, calls, corpus })
  const survivor = staleValue()
  if (!survivor) return { ...findings, loss }
  return {
    ...findings,
    loss: { ...loss, cause: 'stale', detail: `Only the earlier "${survivor}" is there. ${loss.detail}` },
  }
}

/** A list of names is no paraphrase either. */
function isInProse({ fate, passage = '' }: FateFinding): boolean {
  return fate !== 'lost' && sentencesOf(passage).some(({ isBare }) => !isBare)
}

/** The findings once their fate is final. Only a lost detail keeps a cause that says it was left out. */
export function withFinalFate(findings: Findings, fate = findings.fate): Findings {
  const { retained, evidenceKept, loss } = findings
  if (fate === undefined || fate === 'lost') return { ...findings, fate }
  if (retained || evidenceKept) return { ...findings, fate, loss: undefined }
  if (fate === 'kept')
    return { ...findings, fate, loss: { cause: 'paraphrased', detail: 'The context still says it, in its own words.' } }
  // These say what became of the evidence, which holds whatever else the context says.
  const ofEvidence = loss && ['never-summarized', 'not-selected', 'shed'].includes(loss.cause)
  const detail = `The context may say it in other words.${ofEvidence ? ` The evidence itself was ${loss.cause}.` : ''}`
  return { ...findings, fate, loss: { cause: 'unclear', detail } }
}

/** A strategy that cannot fit the budget has no context, and so has kept nothing. */
export function refusedFindings({ literal, evidence }: ProbeFacts, reason: string): Findings {
  const nothing = evidence.length > 0 && ({ evidenceKept: false, fate: 'lost' } as const)
  const retained = literal ? false : undefined
  return { retained, unprompted: retained, ...nothing, loss: { cause: 'refused', detail: reason } }
}
