import { EXTRACTIVE } from '../../models/extractive/extractive.js'
import type { Fault } from '../../models/model.js'
import { judgeSummaries } from '../../scoring/aggregate/judge-agreement.js'
import { modelUsage } from '../../scoring/aggregate/model-usage.js'
import type { Pairing } from '../../scoring/aggregate/pairings.js'
import type { ArmSummary } from '../../scoring/aggregate/summarize-run.js'
import { labelOf } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { ceilingsOf } from '../../store/manifest.js'
import { groupBy, sum } from '../../support/collections.js'
import { count, plural, share, signed, withInterval } from '../../text/figures.js'

export function basisName({ basis }: Pick<Run, 'basis'>): string {
  return basis === 'score' ? 'answer score' : 'literal retention'
}

/** The finding at each window, in a sentence. It names a leader only where that is ahead of every other beyond the noise. */
export function headlines(run: Run, summaries: readonly ArmSummary[], pairs: readonly Pairing[]): string[] {
  const ceilings = ceilingsOf(run.manifest)
  const measured = summaries.filter(({ fidelity }) => fidelity)
  if (measured.length === 0) return ['No question could be scored, so there is no fidelity to compare.']

  return [...groupBy(measured, ({ window }) => window)].map(([window, arms]) => {
    const place =
      window === undefined ? 'After real compactions, at the same token count' : `At window ${count(window)}`
    const entrants = arms.filter(({ strategy }) => !ceilings.includes(strategy))
    const [best, ...rest] = (entrants.length > 0 ? entrants : arms).toSorted(
      (a, b) => (b.fidelity?.mean ?? 0) - (a.fidelity?.mean ?? 0),
    )
    const named = (arm: ArmSummary | undefined): string => `${arm && labelOf(arm)} (${share(arm?.fidelity?.mean)})`
    const pairWith = ({ strategy }: ArmSummary): Pairing | undefined =>
      pairs.find(
        (pair) =>
          pair.window === window &&
          [strategy, best?.strategy].every((one) => one === pair.strategy || one === pair.against),
      )

    const [next] = rest
    if (!next) return `${place}, the ${basisName(run)} of ${best?.strategy} is ${withInterval(best?.fidelity)}.`
    const level = rest.filter((arm) => pairWith(arm)?.winner !== best?.strategy)
    if (level.length > 0) {
      const why =
        best?.fidelity?.sessions === 1 ? 'one session cannot tell them apart' : 'the differences are within the noise'
      return `${place}, no strategy is clearly first on ${basisName(run)}: between ${[best, ...level].map(named).join(', ')}, ${why}.`
    }
    const pair = pairWith(next)
    const sign = pair?.strategy === best?.strategy ? 1 : -1
    const [low, high] = [pair?.difference.low ?? 0, pair?.difference.high ?? 0]
      .map((bound) => bound * sign)
      .sort((a, b) => a - b)
    const lead = `${signed(sign * (pair?.difference.mean ?? 0))} [${signed(low)}, ${signed(high)}]`
    return `${place}, ${named(best)} has the highest ${basisName(run)}, ${lead} over ${named(next)}.`
  })
}

/** What was not measured, and what else a reader of the figures has to know. */
export function caveats(run: Run, summaries: readonly ArmSummary[]): string[] {
  const { summarizer, reader } = run.manifest.settings
  const probes = run.sessions.flatMap((session) => session.probes)
  const unevidenced = probes.filter(({ answers, evidence }) => answers.length > 0 && evidence.length === 0).length
  const unprobed = run.sessions.filter((session) => session.probes.length === 0).length
  const notes: (string | false | undefined)[] = [
    summarizer === EXTRACTIVE &&
      summaries.some(({ window, summarizations }) => window !== undefined && summarizations !== 0) &&
      'No model wrote the summaries: the extractive summarizer stood in for one, and it cannot read the compaction prompt. For a real one, add --summarizer anthropic:MODEL or openai:MODEL.',
    !reader &&
      'No reader answered the questions. Literal retention only finds the answer in the context, and a paraphrase earns nothing, so it does not tell whether a summary is better or worse at answering. Add --reader SPEC for that.',
    !reader &&
      unevidenced > 0 &&
      `${plural(unevidenced, 'question')} with no evidence went unscored. Add the ids that hold the answer, or a reader.`,
    unprobed > 0 &&
      `No probe was found in ${plural(unprobed, 'session')}. Add --plant N, --probes FILE or --probe-writer SPEC.`,
    run.sessions.length === 1 && 'One session is too few for an interval.',
    run.sessions.length > 1 &&
      run.sessions.length < 5 &&
      `With only ${run.sessions.length} sessions the intervals are rough.`,
    run.rows.some(({ strategy, group }) => strategy === 'recorded' && group === 'needed') &&
      'After a real compaction the agent could only use what it still had, so "needed" probes lean toward recorded.',
    run.manifest.shard &&
      `This is shard ${run.manifest.shard.index} of ${run.manifest.shard.count}. Merge them all with "report".`,
  ]
  return [...troubles(run), ...notes.filter((note) => typeof note === 'string')]
}

const FAULT_NAMES: Record<Fault, string> = {
  service: 'the service failed',
  empty: 'the reply was empty',
  refusal: 'the model refused',
  overflow: "the prompt passed the model's own limit",
  truncated: 'the server silently truncated the prompt',
  'cache-miss': 'the reply was not in the cache',
}

function troubles(run: Run): string[] {
  const failed = [...run.rows, ...run.replays].filter(({ status, fault }) => status === 'error' || fault)
  const failures = [...groupBy(failed, ({ fault, error, status }) => `${status} ${fault ?? error}`).values()].map(
    (records) => {
      const [{ fault, error, status } = {}] = records
      const probes = records.filter(({ type }) => type === 'probe').length
      const what = probes > 0 ? plural(probes, 'probe result') : plural(records.length, 'replay')
      const where = [...new Set(records.map(({ strategy }) => strategy))].join(', ')
      return `${what} unscored (${status}; ${where}): ${fault ? `${FAULT_NAMES[fault]}. ` : ''}${error}`
    },
  )
  const overruns = groupBy(
    run.replays.filter(({ totals }) => totals?.contexts.overruns),
    ({ strategy }) => strategy,
  )
  return [
    ...(run.complete ? [] : ['The run is incomplete, and its figures cover only what was done.']),
    ...(run.unstarted.length > 0 ? [`${plural(run.unstarted.length, 'session')} not begun.`] : []),
    ...failures.slice(0, 6),
    ...(failures.length > 6 ? ['probes.csv has the other errors.'] : []),
    ...[...overruns].map(([strategy, replays]) => {
      const turns = sum(replays.map(({ totals }) => totals?.contexts.overruns ?? 0))
      return `${strategy} overran its budget on ${plural(turns, 'turn')}. An overrun counts as refused.`
    }),
    ...modelUsage(run)
      .filter(({ used }) => used.cut > 0)
      .map(
        ({ role, used }) =>
          `${count(used.cut)} of ${plural(used.calls, `${role} reply`, `${role} replies`)} ran into max_tokens and went in as cut.`,
      ),
    ...judgeSummaries(run)
      .filter(({ unreadable }) => unreadable > 0)
      .map(({ judge, unreadable }) => `${judge} gave ${plural(unreadable, 'unreadable verdict')}, left unscored.`),
  ]
}
