import type { FinishedRun } from '../run/execute/execute-plan.js'
import { caveats } from '../scoring/caveats.js'
import { rowsByArm, summarizeRun, totalTokensOf } from '../scoring/summarize-run.js'
import { clusterFinder } from '../sessions/shared-history.js'
import type { Arm } from '../store/arm.js'
import type { ProbeRow } from '../store/load-run.js'
import type { Manifest } from '../store/manifest.js'
import { storesFates } from '../store/migrations/runs.js'
import { groupBy, mean } from '../support/collections.js'
import { sha256 } from '../support/hash.js'
import { plural } from '../text/figures.js'
import { JUDGED_GROUPS, type ProbeChange } from './verdict/comparison.js'

const BY_FATE = { kept: 1, unclear: 0.5, lost: 0 }

/** A probe's fate as a figure, in which a half is a detail that may be there in other words. */
export function stillSaid({ fate, mayBeParaphrased, group, retained }: ProbeRow): number | undefined {
  if (!fate) return undefined
  // The agent only has to find a value that it goes on to use, so a list of names will do.
  if (group === 'needed' && retained) return BY_FATE.kept
  return BY_FATE[fate === 'unclear' && mayBeParaphrased === false ? 'lost' : fate]
}

export interface ProbeScore
  extends Pick<ProbeChange, 'probe' | 'kind' | 'group' | 'fromUser' | 'question' | 'statement' | 'expected' | 'cause'> {
  /** One for each repeat: the reader's score, or literal retention. A comparison may put `said` in their place. */
  values: (number | undefined)[]
  /** One for each repeat: how far the context still says it, by its fate. Absent in format version 1. */
  said?: (number | undefined)[]
  passage?: string
  /** In any repeat. */
  compacted: boolean
  /** In some repeat it was put to the reader, and no score came of that. */
  unreadable?: boolean
  /** In some repeat it was kept from the reader, since its evidence had not been compacted. */
  unread?: boolean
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
  probes: ProbeScore[]
}

export interface ArmScores extends Arm {
  summarizations?: number
  /** Some request to the summarizer held the prompt. */
  promptSent?: boolean
  costUsd?: number
  sessions: SessionScores[]
}

/** What a run was made with. It is known before the run begins. */
export interface Conditions extends Pick<Manifest, 'settings' | 'prompt' | 'sessions'> {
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
  const { settings, prompt, sessions } = run.manifest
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
      probes: [...groupBy(rowsOf.get(session) ?? [], ({ info }) => info)].map(([info, results]) => ({
        ...{ probe: info.id, kind: info.kind, question: info.question, statement: info.statement },
        expected: info.statement === undefined ? info.answers : undefined,
        fromUser: info.source === 'user',
        ...outcomeOf(results, run),
      })),
    }))
    const promptSent = replays.some(({ totals }) => totals?.promptSent)
    return { ...arm, summarizations, promptSent, costUsd, sessions: scores }
  })
  return {
    ...{ name, dir: run.dir, settings, prompt, sessions, arms },
    probesHash: sha256(JSON.stringify(asked)).slice(0, 16),
    unfinished: run.complete ? undefined : whyUnfinished(run),
    caveats: run.complete ? caveats(run) : [],
  }
}

function outcomeOf(repeats: readonly ProbeRow[], { manifest, basis }: FinishedRun): Omit<ProbeScore, 'probe' | 'kind'> {
  const group = JUDGED_GROUPS.find((one) => one === repeats[0]?.group) ?? 'question'
  const mayBeUnread = manifest.compactedOnly && basis === 'score' && group === 'question'
  return {
    group,
    said: storesFates(manifest) ? repeats.map(stillSaid) : undefined,
    passage: repeats.find(({ passage }) => passage)?.passage,
    unread: mayBeUnread && repeats.some(({ status, compacted }) => status === 'ok' && !compacted),
    values: repeats.map(({ value }) => value),
    // A row that the reader failed on does not say, so it may have been.
    compacted: repeats.some(({ compacted }) => compacted) || repeats.every(({ fault }) => fault),
    unreadable: repeats.some(({ value, fault, answer }) => value === undefined && (fault ?? answer) !== undefined),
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
