import type { Claim } from '../../details/fate/fate.js'
import { askAndRead, CallFailed } from '../../models/model.js'
import type { ProbeOutcome } from '../../replay/replay.js'
import { withFinalFate } from '../../scoring/inspect-context.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import {
  type Judgement,
  judgeRequest,
  MOST_DETAILS_IN_A_CALL,
  majority,
  readJudgements,
} from '../../scoring/settle-fate.js'
import { NEEDED } from '../../sessions/session.js'
import { isRecorded, modelName } from '../../settings/model-settings.js'
import type { FateVerdict, ProbeRecord } from '../../store/records.js'
import { groupBy, memoize, memoizeWeakly } from '../../support/collections.js'
import { allFinished } from './failures.js'
import type { SessionWork } from './session-work.js'

/** A probe whose evidence a summary has replaced, with what the strategy assembled for it. */
export interface Summarized {
  facts: ProbeFacts
  outcome: Extract<ProbeOutcome, { status: 'ok' }>
  claim: Claim
  summary: string
}

const textsOf = memoizeWeakly(({ items }: SessionWork['timeline']) => new Set(items.map(({ text }) => text)))

/**
 * Nothing where the judges have no part: the context has no summary of the evidence, or the agent only has to find an
 * exact value in it. The rules' fate must play no part here, or a change to them would void every recorded judgement.
 */
export function forJudges(work: SessionWork, facts: ProbeFacts, outcome: ProbeOutcome): Summarized | undefined {
  const { claim, probe } = facts
  if (work.fateJudges.length === 0 || !claim || probe.kind === NEEDED) return undefined
  if (outcome.status !== 'ok' || !outcome.findings.compacted) return undefined
  // A plugin need not say which block is its summary.
  const isItsOwn = (block: string): boolean => !textsOf(work.timeline).has(block)
  return { facts, outcome, claim, summary: outcome.summary ?? outcome.blocks.filter(isItsOwn).join('') }
}

export type JudgedFindings = Summarized['outcome']['findings'] & Pick<ProbeRecord, 'fateVerdicts' | 'unjudged'>

/** For each probe, a way to get its judged findings. The probes of one summary share one call to each judge. */
export function judgeSummaries(
  work: SessionWork,
  all: readonly Summarized[],
  repeat: number,
): [Summarized, () => Promise<JudgedFindings>][] {
  const askAll = memoize((probes: readonly Summarized[]) =>
    work.limitPrompts(() => allFinished(work.fateJudges.map((judge) => askJudge(work, judge, probes, repeat)))),
  )
  const calls = [...groupBy(all, ({ summary }) => summary).values()].flatMap((probes) => [
    ...groupBy(probes, (one) => Math.floor(probes.indexOf(one) / MOST_DETAILS_IN_A_CALL)).values(),
  ])
  return calls.flatMap((probes) =>
    probes.map((one, place): [Summarized, () => Promise<JudgedFindings>] => [
      one,
      async () =>
        withVerdicts(
          one,
          (await askAll(probes)).flatMap((verdicts) => verdicts[place] ?? []),
        ),
    ]),
  )
}

type Verdict = FateVerdict & Partial<Judgement>

/** One judge's verdict on each probe. The first bears the call's charge. It rejects where asking again could do better. */
async function askJudge(
  { ask, recording, countTokens }: SessionWork,
  judge: string,
  probes: readonly Summarized[],
  repeat: number,
): Promise<Verdict[]> {
  const summary = probes[0]?.summary ?? ''
  const request = judgeRequest(
    summary,
    probes.map(({ claim }) => claim),
    countTokens,
    repeat,
  )
  const read = (reply: string) => readJudgements(reply, summary, probes.length)
  try {
    const { value, charge } =
      recording && isRecorded(judge)
        ? { value: read(recording.replies(modelName(judge), 'judge')(request).text), charge: undefined }
        : await askAndRead(ask(judge, 'judge'), request, read)
    return probes.map((_, place) => ({ judge, ...value?.[place], charge: place === 0 ? charge : undefined }))
  } catch (error) {
    // A cache from an earlier release has none of these replies, and still has to give its run again.
    if (error instanceof CallFailed && ['refusal', 'overflow', 'cache-miss'].includes(error.fault))
      return probes.map(() => ({ judge }))
    throw error
  }
}

function withVerdicts({ facts, outcome, claim, summary }: Summarized, verdicts: Verdict[]): JudgedFindings {
  const { findings, blocks } = outcome
  const judgement = majority(verdicts)
  const fateVerdicts = verdicts.map(({ judge, fate, charge }) => ({ judge, fate, charge }))
  const rest = blocks.filter((block) => !summary.includes(block))
  // Code finds an exact value beside its subject, and a statement that the turns outside the summary make again.
  const isSaidAgain = (): boolean => 'statement' in claim && facts.fateIn?.(rest, { fateOnly: true }).fate === 'kept'
  const isFound = judgement?.fate !== 'kept' && findings.fate === 'kept' && (findings.retained || isSaidAgain())
  if (isFound) return { ...withFinalFate(findings), fateVerdicts }
  if (!judgement) return { ...withFinalFate(findings), fateVerdicts, unjudged: true }
  const loss = findings.loss ?? {
    cause: 'dropped-by-summarizer',
    detail: 'The summary has words like it, and does not say it.',
  }
  const judged = { ...findings, loss, passage: judgement.quotation ?? findings.passage, mayBeParaphrased: undefined }
  return { ...withFinalFate(judged, judgement.fate), fateVerdicts }
}
