import type { FinishedRun } from '../run/execute/execute-plan.js'
import { caveats } from '../scoring/aggregate/caveats.js'
import { rowsByArm, summarizeRun, totalTokensOf } from '../scoring/aggregate/summarize-run.js'
import { clusterFinder } from '../sessions/shared-history.js'
import type { Arm } from '../store/arm.js'
import type { ProbeRow } from '../store/load-run.js'
import type { Manifest } from '../store/manifest.js'
import { groupBy, mean } from '../support/collections.js'
import { sha256 } from '../support/hash.js'
import { plural } from '../text/figures.js'
import type { ProbeChange } from './verdict/comparison.js'

export interface ProbeScore extends Pick<ProbeChange, 'probe' | 'kind' | 'question' | 'expected' | 'cause'> {
  /** One for each repeat. */
  values: (number | undefined)[]
  /** In any repeat. */
  compacted: boolean
  /** In some repeat it was put to the reader, and no score came of that. */
  unreadable?: boolean
}

export interface SessionScores {
  session: string
  /** An earlier session whose history this one shares. */
  cluster?: string
  /** Replay and summarizer tokens, averaged over repeats. */
  tokens?: number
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
  const summaries = summarizeRun(run)
  const arms = rowsByArm(run).map(({ rows, replays, ...arm }, index): ArmScores => {
    const { summarizations, costUsd } = summaries[index] ?? {}
    // An empty context gets every abstention probe right, so forgetting would count as a gain. A statement has no value.
    const rowsOf = groupBy(
      rows.filter(({ group }) => group === 'question' || group === 'needed'),
      ({ session }) => session,
    )
    const played = groupBy(replays, ({ session }) => session)
    const scores = [...played].map(([session, repeats]) => ({
      session,
      cluster: clusterOf(session) === session ? undefined : clusterOf(session),
      tokens: mean(repeats.map(({ totals }) => totals && totalTokensOf(totals))),
      probes: [...groupBy(rowsOf.get(session) ?? [], ({ info }) => info)].map(([info, results]) => ({
        ...{ probe: info.id, kind: info.kind, question: info.question, expected: info.answers },
        ...outcomeOf(results),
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

function outcomeOf(repeats: readonly ProbeRow[]): Pick<ProbeScore, 'values' | 'compacted' | 'unreadable' | 'cause'> {
  return {
    values: repeats.map(({ value }) => value),
    // A row that the reader failed on does not say, so it may have been.
    compacted: repeats.some(({ compacted }) => compacted) || repeats.every(({ fault }) => fault),
    unreadable: repeats.some(({ value, fault, answer }) => value === undefined && (fault ?? answer) !== undefined),
    cause: repeats.find(({ miss }) => miss)?.miss?.cause,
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
