// The words with which bench opens, in the terminal and on the page.
import { caveats, NO_SUMMARIZER } from '../scoring/caveats.js'
import { leadOf } from '../scoring/measure.js'
import { METRICS, type MetricName } from '../scoring/metrics.js'
import { frontier, type NoWinner, type Pairing, pairingOf, pairings } from '../scoring/pairings.js'
import { type ArmRows, type ArmSummary, cachedTotalTokens, rowsByArm, summarizeRun } from '../scoring/summarize-run.js'
import type { Measure } from '../stats/clustered-mean.js'
import { type Arm, AS_RECORDED, armKey, budgetOf, labelOf } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { unboundedOf } from '../store/manifest.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { groupBy, memoizeWeakly, sum } from '../support/collections.js'
import { count, dollars, plural, share, signed, tokens, withInterval } from '../text/figures.js'
import { excerptAround } from '../text/plain-text.js'
import { linkTo } from './browser/address.js'
import { outcomeOf } from './outcome.js'
import type { Lines, Phrase, Table } from './render/document.js'

const MOST_LOSSES_SHOWN = 3

type Topic = [label: string, text: Lines]

/** What a view of the page opens with. `more` follows its first table. */
export function openingOf(run: Run, window: number | undefined): { headline: string; topics: Topic[]; more: Topic[] } {
  const isHere = (one: { window?: number }): boolean => one.window === window
  const mission = missionFindings(run).find((one) => one.window === (window ?? run.manifest.settings.windows[0]))
  const unbeaten = unbeatenArms(run)
    .filter(isHere)
    .map(({ strategy }) => strategy)
  const where = run.manifest.settings.windows.length > 1 ? ', from any window' : ''
  const all = headlines(run, summarizeRun(run).filter(isHere), pairings(run).filter(isHere))
  if (unbeaten.length > 0) all.push(`Not clearly beaten on both fidelity and tokens${where}: ${unbeaten.join(', ')}.`)
  const topic = (label: string, lines: readonly Phrase[]): Topic[] => (lines.length > 0 ? [[label, { lines }]] : [])

  if (window === undefined) {
    const real = [...recordedFinding(run), ...againstThrift(run)]
    const headline = real.shift() ?? all.shift() ?? ''
    const simulated = topic('Simulated', mission ? [`${mission.verdict} ${mission.cost}`] : [])
    return {
      headline,
      topics: [...topic('Real compactions', [...linkToLosses(run), ...real]), ...topic('All strategies', all)],
      more: simulated,
    }
  }
  const headline = mission?.verdict ?? all.shift() ?? ''
  const topics = [...topic('Cost', mission ? [mission.cost] : []), ...topic('All strategies', all)]
  return { headline, topics, more: topic('In detail', mission?.more ?? []) }
}

/** What was not measured. `asRecorded` is for where only the real compactions are shown. */
export function notesOf(run: Run, asRecorded = false): string[] {
  const notes = [...neverCompacted(run), ...caveats(run)]
  if (!asRecorded) return notes
  const replayed = run.manifest.arms.some((arm) => budgetOf(arm).kind === 'matched')
  const standIn = `The summaries of recorded are the agent's own. For the other strategies, the extractive summarizer stood in for a model. For a real one, add --summarizer anthropic:MODEL or openai:MODEL.`
  return notes.flatMap((note) => (note !== NO_SUMMARIZER ? note : replayed ? standIn : []))
}

function neverCompacted({ manifest, sessions }: Run): string[] {
  const { windows, outputReserve } = manifest.settings
  const hasRecording = ({ arms }: { arms: Arm[] }): boolean => arms.some((arm) => budgetOf(arm).kind === 'recorded')
  const without = hasRecording(manifest) ? sessions.filter((session) => !hasRecording(session)).length : 0
  // A dataset brings its own probes, and nobody expects real compactions of it.
  const areTranscripts = sessions.every(({ probes }) => probes.every(({ origin }) => origin === 'mined'))
  const longest = Math.max(...sessions.map((session) => session.tokens))
  return [
    manifest.neverCompacted &&
      areTranscripts &&
      'The agent never compacted in these sessions, or left no readable summary, so there is no real one to judge. Every figure is a simulation.',
    without > 0 &&
      `In ${count(without)} of ${plural(sessions.length, 'session')} the agent never compacted, or left no readable summary. Only the simulated windows cover those.`,
    longest > 0 &&
      manifest.arms.some(({ window }) => window) &&
      longest + outputReserve <= Math.min(...windows) &&
      `Every session is shorter than the window (the longest has ${count(longest)} tokens), so a strategy need leave nothing out. Lower --window.`,
  ].filter((note) => typeof note === 'string')
}

export function basisName({ basis }: Pick<Run, 'basis'>): string {
  return basis === 'score' ? 'answer score' : 'literal retention'
}

export const WHY_NO_WINNER: Record<NoWinner, string> = {
  mined: 'mined questions copy their evidence, which favours a search',
  paraphrase: "literal retention gives a model's paraphrase nothing (add --reader)",
}

/** The finding at each window, in a sentence. It names a leader only where that is ahead of every other beyond the noise. */
export function headlines(run: Run, summaries: readonly ArmSummary[], pairs: readonly Pairing[]): string[] {
  const unbounded = unboundedOf(run.manifest)
  const measured = summaries.filter(({ fidelity }) => fidelity)
  if (measured.length === 0) return ['No question could be scored, so there is no fidelity to compare.']

  return [...groupBy(measured, ({ window }) => window)].map(([window, arms]) => {
    const place =
      window === undefined ? 'After real compactions, at the same token count' : `At window ${count(window)}`
    const entrants = arms.filter(({ strategy }) => !unbounded.includes(strategy))
    const [best, ...rest] = (entrants.length > 0 ? entrants : arms).toSorted(
      (a, b) => (b.fidelity?.mean ?? 0) - (a.fidelity?.mean ?? 0),
    )
    const named = (arm: ArmSummary | undefined): string => `${arm && labelOf(arm)} (${share(arm?.fidelity?.mean)})`
    const here = pairs.filter((pair) => pair.window === window)
    const against = ({ strategy }: ArmSummary) => pairingOf(here, best?.strategy ?? '', strategy)

    const [next] = rest
    if (!next) return `${place}, the ${basisName(run)} of ${best?.strategy} is ${withInterval(best?.fidelity)}.`
    const level = rest.filter((arm) => against(arm)?.winner !== best?.strategy)
    if (level.length > 0) {
      const withheld = level.map((arm) => against(arm)?.withheld).find(Boolean)
      if (withheld) return `${place}, no strategy is named first on ${basisName(run)}: ${WHY_NO_WINNER[withheld]}.`
      const why =
        best?.fidelity?.sessions === 1 ? 'one session cannot tell them apart' : 'the differences are within the noise'
      return `${place}, no strategy is clearly first on ${basisName(run)}: between ${[best, ...level].map(named).join(', ')}, ${why}.`
    }
    const lead = withInterval(against(next)?.difference, signed)
    const unprompted = share(best?.unprompted?.mean)
    const searched = best?.unprompted && unprompted !== share(best.retained?.mean)
    const proviso = searched ? ` It searches with the question; unprompted it retains ${unprompted}.` : ''
    return `${place}, ${named(best)} has the highest ${basisName(run)}, ${lead} over ${named(next)}.${proviso}`
  })
}

/** The arms that no other clearly beats, where there is a choice. */
export function unbeatenArms(run: Run): Arm[] {
  return run.manifest.arms.length > 1 ? frontier(run).filter(({ unbeaten }) => unbeaten) : []
}

/** "12 sessions", "877 turns" and "428 probes". */
export function sizeOf({ sessions }: Run): string[] {
  return [
    plural(sessions.length, 'session'),
    plural(sum(sessions.map(({ turns }) => turns)), 'turn'),
    plural(sum(sessions.map(({ probes }) => probes.length)), 'probe'),
  ]
}

type Side = ArmRows & ArmSummary & { name: string }

/** How Compact and Thrift compare at one window. */
interface MissionFinding {
  window: number
  /** Which keeps more, in a sentence. */
  verdict: string
  /** What each costs, in a sentence. */
  cost: string
  /** Where each wins, and how far a model could change that. */
  more: string[]
}

/** One for each window at which both ran and something was measured. */
export const missionFindings = memoizeWeakly((run: Run): MissionFinding[] =>
  run.manifest.settings.windows.flatMap((window) => {
    const [compact, thrift] = [sideOf(run, 'compact', 'Compact', window), sideOf(run, 'thrift', 'Thrift', window)]
    const verdict = compact && thrift && (onQuestions(run, compact, thrift) ?? onDetails(compact, thrift))
    if (!verdict) return []
    const more = [...byWording(compact, thrift), unprompted(compact, thrift), ceiling(run, compact, thrift)]
    return {
      window,
      verdict: `At window ${count(window)}, ${verdict}`,
      cost: costs(compact, thrift),
      more: more.filter((one) => one !== undefined),
    }
  }),
)

function sideOf(run: Run, use: string, name: string, window: number): Side | undefined {
  const strategy = run.manifest.settings.strategies.find((one) => one.use === use)?.label
  const isIt = (arm: ArmRows | ArmSummary): boolean =>
    strategy !== undefined && armKey(arm) === armKey({ strategy, window })
  const [rows, summary] = [rowsByArm(run).find(isIt), summarizeRun(run).find(isIt)]
  return rows && summary && { ...rows, ...summary, name }
}

/** The two on one metric, the one that is higher first. */
function ranked(
  a: Side,
  b: Side,
  metric: MetricName,
): { high: Side; low: Side; lead: Measure; figures: string; clear: boolean } | undefined {
  const [high, low] = (a[metric]?.mean ?? 0) > (b[metric]?.mean ?? 0) ? [a, b] : [b, a]
  const lead = leadOf(high.rows.filter(METRICS[metric].over), low.rows, metric)
  const figures = `${share(high[metric]?.mean)} against ${share(low[metric]?.mean)}`
  return lead && { high, low, lead, figures, clear: (lead.low ?? 0) > 0 }
}

function onQuestions(run: Run, compact: Side, thrift: Side): string | undefined {
  const fidelity = ranked(compact, thrift, 'fidelity')
  if (!fidelity) return undefined
  const { high, low, lead, figures } = fidelity
  const pair = pairingOf(
    pairings(run).filter(({ window }) => window === high.window),
    high.strategy,
    low.strategy,
  )
  const does = run.basis === 'score' ? 'answers' : 'retains'
  const evidence = `${figures}, a paired difference of ${withInterval(lead, signed)}`
  if (pair?.winner) return `${high.name} ${does} more than ${low.name}: ${evidence}.`
  const why = pair?.withheld
    ? WHY_NO_WINNER[pair.withheld]
    : lead.low === undefined
      ? 'one session cannot tell them apart'
      : 'that is within the noise'
  return `${high.name} and ${low.name} score ${evidence}. Neither is named the winner: ${why}.`
}

/** For sessions that have statements and `needed` values, and no question. */
function onDetails(compact: Side, thrift: Side): string | undefined {
  const lost = ranked(compact, thrift, 'lost')
  if (!lost) return undefined
  const evidence = `${lost.figures}, a paired difference of ${withInterval(lost.lead, signed)}`
  return lost.clear
    ? `${lost.high.name} loses more details than ${lost.low.name}: ${evidence}.`
    : `neither clearly loses more details: ${lost.high.name} and ${lost.low.name} lose ${evidence}.`
}

function costs(compact: Side, thrift: Side): string {
  const cost = (side: Side): string => {
    const price = side.cachedCostUsd ? `, ${dollars(side.cachedCostUsd)}` : ''
    const summaries =
      side.summarizations === 0
        ? 'no summarization'
        : side.summarizations === undefined
          ? 'an unknown number of summarizations'
          : plural(side.summarizations, 'summarization')
    return `${side.name} takes ${tokens(side.totalTokens)} tokens (${tokens(cachedTotalTokens(side))} with caching${price}) and ${summaries}`
  }
  return `${cost(thrift)}. ${cost(compact)}.`
}

function byWording(compact: Side, thrift: Side): string[] {
  const [same, other] = [ranked(compact, thrift, 'sameWords'), ranked(compact, thrift, 'reworded')]
  if (!same || !other) return []
  const told = ({ high, lead, figures, clear }: typeof same): string =>
    Math.abs(lead.mean) < 1e-9
      ? `they tie, ${figures}`
      : `${high.name} ${clear ? 'leads' : 'is ahead within the noise'}, ${figures}`
  return [`Asked in the evidence's words, ${told(same)}. Asked in other words, ${told(other)}.`]
}

function unprompted(compact: Side, thrift: Side): string | undefined {
  const [own, other] = [thrift.unprompted, compact.unprompted]
  if (!own || !other || share(own.mean) === share(thrift.retained?.mean)) return undefined
  return `Given the session's own next query in place of the question, Thrift retains ${share(own.mean)} and Compact ${share(other.mean)}.`
}

function ceiling(run: Run, compact: Side, thrift: Side): string | undefined {
  if (!compact.ceiling || !compact.summarizations) return undefined
  const lead = leadOf(thrift.rows.filter(METRICS.retained.over), compact.rows, 'retained', undefined, 'ceiling')
  const mined = run.rows.some(({ group, info }) => group === 'question' && info.origin === 'mined')
  const upshot =
    (lead?.mean ?? 0) <= 0
      ? ', so a better model could put it ahead'
      : (lead?.low ?? 0) > 0 && !mined
        ? ", so no model would bring it up to Thrift's"
        : ', about level with Thrift'
  return `With a perfect summarizer Compact would retain ${share(compact.ceiling.mean)}${mined ? '' : upshot}.`
}

/** The details that went through real compactions, each once, by the row of its worst fate. */
function recordedDetails({ rows }: Run): { row: ProbeRow; fate?: string }[] {
  const followed = rows.filter(({ strategy, repeat, fate }) => strategy === RECORDED && repeat === 1 && fate)
  // A detail is asked for again after each compaction.
  const wordsOf = ({ session, info }: ProbeRow): string =>
    JSON.stringify([session, info.statement ?? [info.question, info.answers]])
  return [...groupBy(followed, wordsOf).values()].flatMap((same) => {
    const asked = same.map((row) => ({ row, fate: outcomeOf(row).fate }))
    return (
      asked.find(({ fate }) => fate === 'lost') ?? asked.find(({ fate }) => fate === 'unclear') ?? asked.slice(0, 1)
    )
  })
}

function linkToLosses(run: Run): Phrase[] {
  const details = recordedDetails(run).filter(({ fate }) => fate === 'lost').length
  const probes = run.rows.filter(
    (row) => row.strategy === RECORDED && row.repeat === 1 && row.fate && outcomeOf(row).fate === 'lost',
  ).length
  const link = linkTo({ view: AS_RECORDED, strategy: RECORDED, outcome: 'lost' }).slice(1)
  const repeats = probes > details ? ` Some were asked for more than once, in ${plural(probes, 'probe')} in all.` : ''
  return details > 0 ? [[{ text: `See the ${plural(details, 'lost detail')}`, link }, `.${repeats}`]] : []
}

/** A few of the details that the agent's own compactions lost, one from each session in turn. */
export function lostInRecording(run: Run): Table {
  const details = recordedDetails(run)
  // A statement says what was lost, where a question's answer may be a bare name.
  const lost = details
    .flatMap(({ row, fate }) => (fate === 'lost' ? row : []))
    .sort((a, b) => Number(!a.info.statement) - Number(!b.info.statement))
  const rows = [...groupBy(lost, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.map((row, place) => ({ row, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_LOSSES_SHOWN)
    .map(({ row }) => [excerptAround(row.info.statement ?? row.info.answers[0] ?? '', 60), row.session, row.probe])
  const title = `Real compactions lost ${lost.length} of ${details.length} details, such as`
  return { head: [title, 'session', 'probe'], rows, textColumns: 3 }
}

/** What the agent's own compactions did: a headline, and the sentences that follow it. Nothing without `recorded`. */
function recordedFinding(run: Run): string[] {
  const summary = summarizeRun(run).find(({ strategy }) => strategy === RECORDED)
  const followed = recordedDetails(run)
  const having = (wanted: string): string => count(followed.filter(({ fate }) => fate === wanted).length)
  const sessions = new Set(followed.map(({ row }) => row.session)).size
  return [
    followed.length > 0 &&
      `As recorded, the agent's own compactions lost ${having('lost')} of ${plural(followed.length, 'detail')} in ${plural(sessions, 'session')}. They kept ${having('kept')}, with ${having('unclear')} unclear.`,
    summary?.fidelity &&
      `The ${basisName(run)} of ${RECORDED} is ${withInterval(summary.fidelity)}, with ${count(summary.contextTokens)} tokens of context on average.`,
  ].filter((sentence) => typeof sentence === 'string')
}

/** Thrift against a real Compact, on the details that each lost. Nothing unless both ran. */
function againstThrift(run: Run): string[] {
  const label = run.manifest.settings.strategies.find(({ use }) => use === 'thrift')?.label
  const [real, thrift] = [RECORDED, label].map((wanted) => {
    const index = rowsByArm(run).findIndex((arm) => arm.window === undefined && labelOf(arm) === wanted)
    return { rows: rowsByArm(run)[index]?.rows ?? [], lost: summarizeRun(run)[index]?.lost?.mean }
  })
  const lead = real && thrift && leadOf(thrift.rows, real.rows, 'lost')
  if (!lead) return []
  const noise =
    lead.low === undefined ? ' in one session' : lead.low <= 0 && (lead.high ?? 0) >= 0 ? ': within the noise' : ''
  return [
    `Allowed as many tokens, Thrift loses ${share(thrift.lost)} of the details against the real compactions' ${share(real.lost)}, a paired difference of ${withInterval(lead, signed)}${noise}.`,
  ]
}
