import type { Fault } from '../models/model.js'
import { describeSkipped } from '../sessions/read/damage.js'
import { clusterFinder, describeSharedHistory } from '../sessions/shared-history.js'
import { EXTRACTIVE, isRecorded, modelName } from '../settings/model-settings.js'
import { budgetOf } from '../store/arm.js'
import type { Run } from '../store/load-run.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { PRESETS } from '../strategies/named-strategies.js'
import { groupBy, sum } from '../support/collections.js'
import { armName, count, plural } from '../text/figures.js'
import { standsIn } from './stand-in.js'
import { judgeSummaries, modelCalls, rowsByArm } from './summarize-run.js'

export const GET_A_MODEL =
  'Add --summarizer anthropic:MODEL, openai:MODEL or, with a coding agent and no key, files:DIR.'
export const NO_READER =
  'No reader answered the questions, so an answer counts only if its words stand in the context. Add --reader SPEC to credit a paraphrase.'

/** What was not measured, and what else a reader of the figures has to know. */
export function caveats(run: Run): string[] {
  const { summarizer, reader } = run.manifest.settings
  const probes = run.sessions.flatMap((session) => session.probes)
  const unevidenced = probes.filter(({ answers, evidence }) => answers.length > 0 && evidence.length === 0).length
  const unprobed = run.sessions.filter((session) => session.probes.length === 0).length
  const unseen = run.sessions.flatMap((session) => session.unseenTokens ?? [])
  const unsettled = run.rows.filter(({ unjudged }) => unjudged).length
  const { skipped, sharedHistory } = run.manifest
  const independent = new Set(run.sessions.map(({ session }) => session).map(clusterFinder(sharedHistory))).size
  const notes: (string | false | undefined)[] = [
    summarizer === EXTRACTIVE && rowsByArm(run).some((arm) => standsIn(run, arm)) && standInNote(run),
    isRecorded(summarizer) && recordedNote(run),
    !reader && NO_READER,
    !reader &&
      unevidenced > 0 &&
      `${plural(unevidenced, 'question')} with no evidence went unscored. Add the ids that hold the answer, or a reader.`,
    unsettled > 0 &&
      `No judge gave a verdict on ${plural(unsettled, 'detail')}: the reply was unreadable, refused or not in the cache, or its quotation is not in the summary. probes.csv has the rules' fate for them. If they are many, name a more capable --judge.`,
    unprobed > 0 &&
      `No probe was found in ${plural(unprobed, 'session')}. Add --plant N, --probes FILE or --probe-writer SPEC.`,
    presetsNote(run),
    sharedHistory && describeSharedHistory(sharedHistory),
    independent === 1 && 'One session is too few for an interval.',
    independent > 1 && independent < 5 && `With only ${independent} sessions the intervals are rough.`,
    run.rows.some((row) => budgetOf(row).kind === 'recorded' && row.strategy !== RECORDED) &&
      "restored is not held to recorded's size: it adds the hook's text. Mined statements lean toward it, since one finder picks both.",
    run.rows.some((row) => budgetOf(row).kind === 'recorded' && row.group === 'needed') &&
      'After a real compaction the agent could only use what it still had, so "needed" probes lean toward recorded.',
    run.rows.some((row) => budgetOf(row).kind === 'recorded') &&
      unseen.length > 0 &&
      `After ${plural(unseen.length, 'real compaction')} the agent was sent more than its transcript shows, about ${count(Math.round(sum(unseen) / unseen.length / 100) * 100)} tokens on average, most likely files that were attached again. So it may have had details that recorded lacks.`,
    run.manifest.shard &&
      `This is shard ${run.manifest.shard.index} of ${run.manifest.shard.count}. Merge them all with "report".`,
  ]
  return [
    ...(skipped ? [describeSkipped(skipped)] : []),
    ...troubles(run),
    ...notes.filter((note) => typeof note === 'string'),
  ]
}

function standInNote({ manifest }: Run): string {
  const which = manifest.arms.some((arm) => budgetOf(arm).kind === 'recorded')
    ? "The summaries of recorded are the agent's own. For the other strategies"
    : 'No model wrote the summaries:'
  return `${which} the extractive summarizer stood in, and it cannot read a prompt. ${GET_A_MODEL}`
}

function recordedNote(run: Run): string {
  const { settings } = run.manifest
  const others = rowsByArm(run).filter((arm) => standsIn(run, arm))
  const what = settings.judges.some(isRecorded) ? 'summaries and their judgements' : 'summaries'
  const note = `The ${what} are recorded: ${modelName(settings.summarizer)} wrote them, and was not called now.`
  if (others.length === 0) return note
  return `${note} The recording lacks those of ${others.map(armName).join(', ')}, where the extractive summarizer stood in. ${GET_A_MODEL}`
}

function presetsNote({ manifest }: Run): string | undefined {
  const used = PRESETS.filter(({ name }) => manifest.settings.strategies.some(({ use }) => use === name))
  if (used.length === 0) return undefined
  const sources = used.map(({ follows }) => follows).join('; ')
  return `A preset follows a policy and not its wording (${sources}). Below a budget of 180,000, its default sizes shrink in proportion.`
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
    ...invalidOutputs(run),
    ...modelCalls(run)
      .filter(({ used }) => used.cut > 0)
      .map(
        ({ role, used }) =>
          `${count(used.cut)} of ${plural(used.calls, `${role} reply`, `${role} replies`)} ran into max_tokens and went in as cut.${role === 'summarizer' ? ` ${largerSummaries(run)}` : ''}`,
      ),
    ...judgeSummaries(run)
      .filter(({ unreadable }) => unreadable > 0)
      .map(({ judge, unreadable }) => `${judge} gave ${plural(unreadable, 'unreadable verdict')}, left unscored.`),
  ]
}

function largerSummaries({ manifest: { settings } }: Run): string {
  return settings.summaryTokens
    ? `Raise --summary-tokens from ${settings.summaryTokens}; a summary gets at most a third of the window.`
    : 'Give --summary-tokens N, which tells the summarizer a size. A rolling summary gets at most a third of the window.'
}

function invalidOutputs({ replays }: Run): string[] {
  return [...groupBy(replays, ({ strategy }) => strategy)].flatMap(([strategy, own]) => {
    const first = own.find(({ totals }) => totals?.requests?.invalid)
    if (!first) return []
    const total = (field: 'count' | 'invalid'): number => sum(own.map(({ totals }) => totals?.requests?.[field] ?? 0))
    return `${strategy} gave ${plural(total('invalid'), 'invalid output')} of ${count(total('count'))}, which its provider would reject. They are scored as they stand. The first is in ${first.session}, ${first.totals?.requests?.firstInvalid}.`
  })
}
