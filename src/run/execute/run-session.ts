import { setImmediate } from 'node:timers/promises'
import { extractiveSummarizer } from '../../models/extractive/extractive.js'
import { type ProbeFacts, probeFacts } from '../../scoring/context/probe-facts.js'
import type { Session } from '../../sessions/session.js'
import { budgetOf } from '../../store/arm.js'
import type { ProbeInfo } from '../../store/records.js'
import { TextTable } from '../../store/texts.js'
import { memoize, sum } from '../../support/collections.js'
import { normalise } from '../../text/normalise.js'
import { rememberCounts } from '../../tokens/remember-counts.js'
import { toTimeline } from '../../turns/timeline.js'
import { hasReadableCompaction } from '../plan/plan-run.js'
import { addWrittenProbes } from './add-written-probes.js'
import { armSetups } from './arm-setup.js'
import { failureOf, type RunContext, type SessionContext } from './contexts.js'
import { runArm } from './run-arm.js'
import { judgeSession } from './run-judges.js'

/** Does all that is missing for one session: every strategy, window and repeat, and then the judges. */
export async function runSession(run: RunContext, given: Session): Promise<void> {
  const countTokens = rememberCounts(run.count)
  const session = await withWrittenProbes(run, given, countTokens)
  if (!session) return

  const normalised = memoize(normalise)
  const timeline = toTimeline(session, countTokens)
  const probes = (session.probes ?? []).map((probe) => probeFacts(probe, timeline, normalised))
  const texts = await TextTable.open(run.dir, session.id)
  const extractive = extractiveSummarizer(countTokens)
  const log: RunContext['log'] = (record) => {
    texts.save()
    run.log(record)
  }
  const context: SessionContext = { ...run, log, session, timeline, probes, texts, countTokens, normalised, extractive }
  const arms = run.manifest.arms.filter((arm) => budgetOf(arm).kind === 'window' || hasReadableCompaction(session))

  try {
    if (!run.results.sessions.has(session.id)) {
      const size = { turns: timeline.turns.length, tokens: sum(timeline.items.map(({ tokens }) => tokens)) }
      log({
        type: 'session',
        session: session.id,
        ...size,
        arms,
        probes: probes.map((facts) => infoOf(facts, context)),
        written: run.manifest.settings.probeWriter ? session.probes?.slice(given.probes?.length) : undefined,
      })
    }
    const setupOf = armSetups(context)
    const repeats = Array.from({ length: run.manifest.settings.repeats }, (_, index) => index + 1)
    const keys = arms.flatMap((arm) => repeats.map((repeat) => ({ session: session.id, ...arm, repeat })))
    await run.limitReplays.map(keys, async (key) => {
      // A replay with no model never yields, and would keep Ctrl-C and the progress bar waiting.
      await setImmediate()
      if (!run.stopped()) await runArm(context, key, () => setupOf(key))
    })
    await judgeSession(context, arms)
  } finally {
    texts.close()
  }
}

async function withWrittenProbes(
  run: RunContext,
  session: Session,
  countTokens: RunContext['count'],
): Promise<Session | undefined> {
  const { probeWriter, seed } = run.manifest.settings
  if (!probeWriter) return session
  const written = run.results.sessions.get(session.id)?.written
  if (written) return { ...session, probes: [...(session.probes ?? []), ...written] }
  try {
    return await addWrittenProbes(session, {
      ask: run.ask(probeWriter, 'probe-writer'),
      seed,
      countTokens,
      warn: run.warn,
    })
  } catch (error) {
    const failure = failureOf(error)
    if (failure) run.warn(`${session.id} did not run, as its probes could not be written: ${failure.error}`)
    return undefined
  }
}

function infoOf(
  { probe, turn, query, evidence, age, reworded }: ProbeFacts,
  { texts, timeline }: SessionContext,
): ProbeInfo {
  const { id, kind, question, answers, stale, origin } = probe
  return {
    ...{ id, kind, question, answers, stale, origin, turn, age, reworded },
    query: question === undefined ? texts.idOf(query) : undefined,
    evidence: evidence.map((item) => ({
      id: timeline.ids[item.position] ?? '',
      turn: item.turn,
      text: texts.idOf(item.text),
    })),
  }
}
