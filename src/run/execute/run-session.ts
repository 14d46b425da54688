import { extractiveSummarizer } from '../../models/extractive.js'
import { Recording } from '../../models/recording.js'
import { laterUse, type ProbeFacts, probeFacts } from '../../scoring/probe-facts.js'
import { hasReadableCompaction, type Probe, type Session } from '../../sessions/session.js'
import type { RunSettings } from '../../settings/settings.js'
import { budgetOf, labelOf } from '../../store/arm.js'
import type { Manifest } from '../../store/manifest.js'
import type { ProbeInfo, RunRecord, StoredItem } from '../../store/records.js'
import { Results } from '../../store/run-log.js'
import { TextTable } from '../../store/texts.js'
import { sum, unique } from '../../support/collections.js'
import { Corpus } from '../../text/corpus.js'
import { type CountTokens, countingIn, loadTokenizer } from '../../text/tokenizer.js'
import { toTimeline } from '../../turns/timeline.js'
import { type Item, sourceOf } from '../../turns/turn.js'
import { armSetups } from './arm-setup.js'
import { askForProbes } from './ask-for-probes.js'
import { failureOf } from './failures.js'
import { runArm } from './run-arm.js'
import { judgeSession } from './run-judges.js'
import type { Host, SessionWork } from './session-work.js'

/** One session's part of a run, as plain data that can go to another thread. */
export interface SessionJob extends Pick<Manifest, 'settings' | 'prompt' | 'arms' | 'compactedOnly'> {
  dir: string
  json: string
  /** What the log has of the session already. */
  earlier: readonly RunRecord[]
  skipsFateJudges?: boolean
  recordedSummaries?: string
  /** The labels of the strategies to play, where others are played elsewhere. */
  only?: readonly string[]
  /** Judges mark all strategies' replies together, so only the last to play the session calls them. */
  skipsJudges?: boolean
}

/** Does all that is missing for one session: every strategy, window and repeat, and then the judges. */
export async function runSession(job: SessionJob, host: Host): Promise<void> {
  const { settings, prompt, compactedOnly } = job
  const given: Session = JSON.parse(job.json)
  const results = new Results()
  for (const record of job.earlier) results.add(record)
  const logged = results.sessions.get(given.id)
  const corpus = new Corpus()
  const countTokens = countingIn(corpus, await loadTokenizer(settings))
  const written = logged?.written ?? (await writtenProbes(given, settings, host, countTokens))
  if (settings.probeWriter && !written) return

  const session = { ...given, probes: [...(given.probes ?? []), ...(written ?? [])] }
  const timeline = toTimeline(session, countTokens)
  const probes = session.probes.map((probe) => probeFacts(probe, timeline, corpus))
  const texts = await TextTable.open(job.dir, session.id)
  const extractive = extractiveSummarizer(countTokens)
  const emit = (record: RunRecord): void => {
    try {
      texts.save()
    } catch (error) {
      host.fail(error)
      return
    }
    results.add(record)
    host.emit(record)
  }
  const work: SessionWork = {
    ...{ ...host, emit, settings, prompt, compactedOnly, results },
    recording: job.recordedSummaries ? new Recording(job.recordedSummaries) : undefined,
    fateJudges: job.skipsFateJudges ? [] : settings.judges,
    ...{ session, timeline, probes, texts, countTokens, corpus, extractive },
  }
  const arms = job.arms.filter((arm) => budgetOf(arm).kind === 'window' || hasReadableCompaction(session))

  try {
    if (!logged) {
      const size = { turns: timeline.turns.length, tokens: sum(timeline.items.map(({ tokens }) => tokens)) }
      const infos = probes.map((facts) => probeInfo(facts, work))
      const unseen = session.compactions?.flatMap((compaction) => compaction.unseenTokens ?? [])
      const unseenTokens = unseen?.length ? unseen : undefined
      emit({ type: 'session', session: session.id, ...size, arms, probes: infos, written, unseenTokens })
    }
    const setupOf = armSetups(work)
    const repeats = Array.from({ length: settings.repeats }, (_, index) => index + 1)
    const own = arms.filter((arm) => job.only?.includes(labelOf(arm)) ?? true)
    const keys = own.flatMap((arm) => repeats.map((repeat) => ({ session: session.id, ...arm, repeat })))
    await host.limitReplays.map(keys, async (key) => {
      if (!host.stopped()) await runArm(work, key, () => setupOf(key)).catch(host.fail)
    })
    if (!job.skipsJudges) await judgeSession(work, arms)
  } finally {
    texts.close()
  }
}

/** Nothing where there is no probe writer, or it failed. */
async function writtenProbes(
  session: Session,
  { probeWriter, seed }: RunSettings,
  { ask, emit }: Host,
  countTokens: CountTokens,
): Promise<Probe[] | undefined> {
  if (!probeWriter) return undefined
  const warn = (message: string): void => emit({ type: 'warning', message })
  return askForProbes(session, { ask: ask(probeWriter, 'probe-writer'), seed, countTokens, warn }).catch((error) => {
    const failure = failureOf(error)
    if (failure) warn(`${session.id} did not run, as its probes could not be written: ${failure.error}`)
    return undefined
  })
}

function probeInfo(facts: ProbeFacts, { texts, timeline, corpus }: SessionWork): ProbeInfo {
  const { probe, turn, query, evidence, age, reworded } = facts
  const { id, kind, question, statement, answers, stale, origin } = probe
  const stored = (item: Item): StoredItem => ({
    id: timeline.ids[item.position] ?? '',
    turn: item.turn,
    text: texts.idOf(item.text),
  })
  const use = laterUse(facts, timeline, corpus)
  const sources = unique(evidence.map(sourceOf))
  return {
    ...{ id, kind, question, statement, answers, stale, origin, turn, age, reworded },
    source: sources.length > 1 ? 'several' : sources[0],
    query: question === undefined ? texts.idOf(query) : undefined,
    evidence: evidence.map(stored),
    use: use && stored(use),
  }
}
