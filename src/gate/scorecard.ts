import type { FinishedRun } from '../run/execute/execute-plan.js'
import { caveats } from '../scoring/caveats.js'
import { rowsByArm, summarizeRun, totalTokensOf } from '../scoring/summarize-run.js'
import { clusterFinder } from '../sessions/shared-history.js'
import type { Arm } from '../store/arm.js'
import type { ProbeRow } from '../store/load-run.js'
import type { Manifest } from '../store/manifest.js'
import { storesFates } from '../store/migrations/runs.js'
import { groupBy, mean, unique } from '../support/collections.js'
import { shortHash } from '../support/hash.js'
import { plural } from '../text/figures.js'
import { JUDGED_GROUPS, type ProbeChange } from './verdict/comparison.js'

const BY_FATE = { kept: 1, unclear: 0.5, lost: 0 }

/** A probe's fate as a figure, in which a half is a detail that is partly there, or by the rules may be. */
function stillSaid({ fate, unjudged, mayBeParaphrased, group, retained }: ProbeRow): number | undefined {
  if (!fate || unjudged) return undefined
  // The agent only has to find a value that it goes on to use, so a list of names will do.
  if (group === 'needed' && retained) return BY_FATE.kept
  return BY_FATE[fate === 'unclear' && mayBeParaphrased === false ? 'lost' : fate]
}

export interface ProbeScore
  extends Pick<ProbeChange, 'probe' | 'kind' | 'group' | 'fromUser' | 'question' | 'statement' | 'expected' | 'cause'> {
  /** One for each repeat: the reader's score, or literal retention. A comparison may put `said` in their place. */
  values: (number | undefined)[]
  /** `values` by the first scorer's rule. Absent where that makes no difference. */
  firstRule?: (number | undefined)[]
  /** One for each repeat: how far the context still says it, by its fate. Absent in format version 1. */
  said?: (number | undefined)[]
  /** From the repeat that kept it best. */
  passage?: string
  /** In any repeat. */
  compacted: boolean
  /** In some repeat it was put to the reader or a judge, and no score came of that. */
  unreadable?: boolean
  /** In some repeat it was kept from the reader, since its evidence had not been compacted. */
  unread?: boolean
}

/** The probe as the first scorer would have had it, less its fate. */
export function byFirstRule(probe: ProbeScore): ProbeScore {
  return { ...probe, values: probe.firstRule ?? probe.values, said: undefined }
}

export interface SessionScores {
  session: string
  /** An earlier session whose history this one shares. */
  cluster?: string
  /** Replay and summarizer tokens, averaged over repeats. */
  tokens?: number
  /** The session's own tokens, and whether the strategy summarized it. A baseline has neither. */
  size?: number
  summarized?: boolean
  /** Every context had all the evidence word for word. A baseline does not say. */
  untouched?: boolean
  /** Some summary ran into its limit. */
  cut?: boolean
  /** The share of its outputs that a provider would reject. Baselines of earlier releases lack it. */
  invalid?: number
  probes: ProbeScore[]
}

export interface ArmScores extends Arm {
  summarizations?: number
  /** Some request to the summarizer held the prompt. */
  promptSent?: boolean
  /** Of what a user's code itself told the extractive summarizer. */
  wordingHash?: string
  costUsd?: number
  sessions: SessionScores[]
}

/** What a run was made with. It is known before the run begins. */
export interface Conditions extends Pick<Manifest, 'settings' | 'prompt' | 'sessions' | 'scorer'> {
  name: string
}

/** All that a comparison needs of one side, whether that is a full run or a baseline. */
export interface Scorecard extends Conditions {
  dir?: string
  /** Covers the probes that a model wrote, which the sessions' hashes do not. */
  probesHash: string
  arms: ArmScores[]
  /** Why it is incomplete, if it is. */
  unfinished?: string
  caveats: string[]
}

export function scorecardOf(run: FinishedRun, name: string): Scorecard {
  const { settings, prompt, sessions, scorer } = run.manifest
  const asked = run.sessions.map(({ probes }) => probes.map(({ id, question, answers }) => [id, question, answers]))
  const clusterOf = clusterFinder(run.manifest.sharedHistory)
  const sizes = new Map(run.sessions.map(({ session, tokens }) => [session, tokens]))
  const summaries = summarizeRun(run)
  const arms = rowsByArm(run).map(({ rows, replays, ...arm }, index): ArmScores => {
    const { summarizations, costUsd } = summaries[index] ?? {}
    const rowsOf = groupBy(
      rows.filter(({ group }) => group !== 'abstention'),
      ({ session }) => session,
    )
    const played = groupBy(replays, ({ session }) => session)
    const scores = [...played].map(([session, repeats]) => ({
      session,
      cluster: clusterOf(session) === session ? undefined : clusterOf(session),
      tokens: mean(repeats.map(({ totals }) => totals && totalTokensOf(totals))),
      size: sizes.get(session),
      summarized: repeats.some(({ totals }) => totals?.summarizations),
      untouched: rowsOf.get(session)?.every(({ evidenceKept }) => evidenceKept !== false),
      cut:
        repeats.some(({ summarizer, summarizerForProbes }) => summarizer?.cut || summarizerForProbes?.cut) || undefined,
      invalid: mean(repeats.map(({ totals }) => totals?.requests && totals.requests.invalid / totals.requests.count)),
      probes: [...groupBy(rowsOf.get(session) ?? [], ({ info }) => info)].map(([info, results]) => ({
        ...{ probe: info.id, kind: info.kind, question: info.question, statement: info.statement },
        expected: info.statement === undefined ? info.answers : undefined,
        fromUser: info.source === 'user',
        ...outcomeOf(results, run),
      })),
    }))
    const promptSent = replays.some(({ totals }) => totals?.promptSent)
    const wording = unique(replays.flatMap((replay) => replay.wording ?? [])).sort()
    // A summary that only a probe's query set off is not among the `summarizations`.
    const hasAsked = wording.length > 0 || (summarizations && replays.some((replay) => replay.wording))
    const wordingHash = hasAsked ? shortHash(wording.join()) : undefined
    return { ...arm, summarizations, promptSent, wordingHash, costUsd, sessions: scores }
  })
  return {
    ...{ name, dir: run.dir, settings, prompt, sessions, scorer, arms },
    probesHash: shortHash(JSON.stringify(asked)),
    unfinished: run.complete ? undefined : whyUnfinished(run),
    caveats: run.complete ? caveats(run) : [],
  }
}

function outcomeOf(repeats: readonly ProbeRow[], { manifest, basis }: FinishedRun): Omit<ProbeScore, 'probe' | 'kind'> {
  const group = JUDGED_GROUPS.find((one) => one === repeats[0]?.group) ?? 'question'
  const mayBeUnread = manifest.compactedOnly && basis === 'score' && group === 'question'
  const isLiteral = basis === 'retained' || group === 'needed'
  return {
    group,
    said: storesFates(manifest) ? repeats.map(stillSaid) : undefined,
    passage: repeats.toSorted((a, b) => (stillSaid(b) ?? 0) - (stillSaid(a) ?? 0)).find(({ passage }) => passage)
      ?.passage,
    unread: mayBeUnread && repeats.some(({ status, compacted }) => status === 'ok' && !compacted),
    values: repeats.map(({ value }) => value),
    firstRule:
      isLiteral && repeats.some(({ firstRule }) => firstRule !== undefined)
        ? repeats.map(({ value, firstRule }) => (value === undefined ? value : Number(firstRule ?? value)))
        : undefined,
    // A row that the reader failed on does not say, so it may have been.
    compacted: repeats.some(({ compacted }) => compacted) || repeats.every(({ fault }) => fault),
    unreadable: repeats.some(
      ({ value, fault, answer, unjudged }) => unjudged || (value === undefined && (fault ?? answer) !== undefined),
    ),
    cause: repeats.map(({ miss, loss }) => miss ?? loss).find(Boolean)?.cause,
  }
}

function whyUnfinished({ dir, rows, replays, unstarted, stopped }: FinishedRun): string {
  const failed = [...rows, ...replays].filter(({ status }) => status === 'error')
  const cause = stopped?.message ?? (failed.find(({ fault }) => fault) ?? failed[0])?.error
  const gaps = [
    failed.length > 0 && `${plural(failed.length, 'result')} failed or missing`,
    unstarted.length > 0 && `${plural(unstarted.length, 'session')} not begun`,
  ]
  return `The run in ${dir} is incomplete: ${gaps.filter(Boolean).join(', ')}. ${cause ?? ''}`.trim()
}
