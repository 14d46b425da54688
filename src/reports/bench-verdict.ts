// The words with which bench opens, in the terminal and on the page.
import { caveats } from '../scoring/caveats.js'
import { pooled } from '../scoring/measure.js'
import type { MetricName, Shares } from '../scoring/metrics.js'
import { type Contest, contest, type NoWinner } from '../scoring/pairings.js'
import type { Entrant, Standings } from '../scoring/standings.js'
import { cachedTotalTokens } from '../scoring/summarize-run.js'
import { type Arm, budgetOf, labelOf } from '../store/arm.js'
import type { Run } from '../store/load-run.js'
import { unboundedOf } from '../store/manifest.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { sum } from '../support/collections.js'
import { capitalised, count, dollars, plural, share, signed, tokens, withInterval } from '../text/figures.js'
import { recordedFinding } from './real-compactions.js'
import { wordsOf } from './render/document.js'
import { shareOf } from './run-tables.js'

/** The strategies that this project designed, and so has most reason to be hard on. */
const OUR_OWN = ['steady', 'ranked', 'hybrid']
const MOST_NAMED = 4

export const WHY_NO_WINNER: Record<NoWinner, string> = {
  mined: 'mined questions copy their evidence, which favours a search',
  'stand-in': "a model's summaries could change the order",
  paraphrase: 'the gap is too small to call unless a model answers the questions (add --reader)',
}

/** What one window shows, in sentences. */
export interface BenchVerdict {
  /** Compact against Thrift, where both ran. */
  headline: string
  cost: string[]
  choice: string[]
  /** For the page and --verbose. */
  details: string[]
}

export function verdictOf(run: Run, standings: Standings): BenchVerdict {
  const { window, entrants, metric, tooRecent } = standings
  const place = window === undefined ? 'Given as many tokens' : `At window ${count(window)}`
  const alone = (headline: string): BenchVerdict => ({ headline, cost: [], choice: [], details: [] })
  const ranking = ranked(run, entrants, metric)
  const [first, second] = ranking
  if (!first) {
    const why = tooRecent > 0 ? 'no probe was old enough to be lost' : 'no probe could be scored'
    return alone(`${place}, ${why}, so there is nothing to compare.`)
  }

  const real = window === undefined ? recordedFinding(run) : undefined
  if (!second) return alone(real ?? `${place}, ${labelOf(first)} ${does(run, first, metric, true).replace(/,$/, '')}.`)
  const compact =
    window === undefined ? named(run, ranking, RECORDED, 'real compaction') : named(run, ranking, 'compact', 'Compact')
  const thrift = named(run, ranking, 'thrift', 'Thrift')
  const [a, b] = compact && thrift ? [compact, thrift] : [withName(first), withName(second)]
  const opening = `${place}, ${duel(run, a, b, metric)}`
  if (window === undefined) return { ...alone(real ?? opening), choice: real ? [opening] : [] }
  return {
    headline: opening,
    cost: [`${costOf(b)}. ${costOf(a)}.`],
    choice: [`What to choose: ${choose(run, ranking, metric)}`, ...proviso(run, ranking, metric)],
    details: compact && thrift ? inDetail(compact, thrift) : [],
  }
}

type Named = Entrant & { name: string }

function withName(arm: Entrant, name = labelOf(arm)): Named {
  return { ...arm, name }
}

/** The first of the arms that runs this strategy. */
function named({ manifest }: Run, arms: readonly Entrant[], use: string, name?: string): Named | undefined {
  const labels = manifest.settings.strategies.filter((one) => one.use === use).map(({ label }) => label)
  const arm = arms.find((one) => labels.includes(labelOf(one)))
  return arm && withName(arm, labelOf(arm) === use ? name : undefined)
}

/** Higher is better. */
function merit(arm: Shares, metric: MetricName): number {
  return (arm[metric]?.mean ?? 0) * (metric === 'lost' ? -1 : 1)
}

/** The best first. One that ignores the window cannot be chosen, and is left out unless there is no other. */
function ranked({ manifest }: Run, arms: readonly Entrant[], metric: MetricName): Entrant[] {
  const measured = arms.filter((arm) => arm[metric])
  const bounded = measured.filter(({ strategy }) => !unboundedOf(manifest).includes(strategy))
  return (bounded.length > 0 ? bounded : measured).toSorted((a, b) => merit(b, metric) - merit(a, metric))
}

function between(run: Run, a: Entrant, b: Entrant, metric: MetricName): Contest | undefined {
  return contest(run, pooled(a, metric), pooled(b, metric), metric)
}

function figure(arm: Entrant, metric: MetricName): string {
  return shareOf(arm, metric).text
}

/** "keeps 0.33 of 498 answers". */
function does({ basis }: Run, arm: Entrant, metric: Standings['metric'], withBounds = false): string {
  const amount = withBounds ? wordsOf(shareOf(arm, metric)) : figure(arm, metric)
  const probes = arm[metric]?.probes ?? 0
  if (metric === 'lost') return `loses the detail in ${amount} of ${plural(probes, 'probe')},`
  if (metric === 'needed') return `keeps ${amount} of ${plural(probes, 'value')} that the agent went on to use,`
  if (basis === 'score') return `scores ${amount} on ${plural(probes, 'question')}`
  return `keeps ${amount} of ${plural(probes, 'answer')}`
}

function duel(run: Run, a: Named, b: Named, metric: Standings['metric']): string {
  const [ahead, behind] = merit(a, metric) > merit(b, metric) ? [a, b] : [b, a]
  const figures = `${ahead.name} ${does(run, ahead, metric)} and ${behind.name} ${figure(behind, metric)}`
  const result = between(run, ahead, behind, metric)
  const isRange = ahead.atBest ?? behind.atBest
  const winner = [ahead, behind].find(({ strategy }) => strategy === result?.winner)
  // The difference from a stand-in's figure is not one that a model would give.
  const difference = isRange || !result ? '' : ` (${withInterval(result.difference, signed)})`
  if (winner) return `${figures}: ${winner.name} wins${isRange ? ' over the whole range' : difference}.`
  return `${figures}. No winner: ${whyLevel(result, ahead, behind, metric)}${difference}.`
}

function whyLevel(result: Contest | undefined, ahead: Entrant, behind: Entrant, metric: MetricName): string {
  if (!result) return 'they have no probe in common'
  if (result.withheld) return WHY_NO_WINNER[result.withheld]
  const { sessions } = result.difference
  if (sessions === 1) return 'one session cannot tell them apart'
  if (behind.atBest && merit(behind.atBest, metric) > merit(ahead, metric)) return WHY_NO_WINNER['stand-in']
  return `the difference is within the noise of ${sessions} sessions`
}

function costOf(arm: Named): string {
  const price = arm.cachedCostUsd ? `, ${dollars(arm.cachedCostUsd)}` : ''
  const summaries = arm.summarizations === 0 ? 'no summarization' : plural(arm.summarizations ?? 0, 'summarization')
  if (arm.totalTokens === undefined) return `What ${arm.name} takes is not known`
  const standIn = arm.atBest ? ', by the stand-in' : ''
  return `${arm.name} takes ${tokens(arm.totalTokens)} tokens (${tokens(cachedTotalTokens(arm))} with caching${price}) and ${summaries}${standIn}`
}

/** The best arm if it beats every other, and else those that it does not beat. */
function choose(run: Run, [best, ...rest]: readonly Entrant[], metric: MetricName): string {
  const [next] = rest
  if (!best || !next) return ''
  const scored = (arm: Entrant): string => `${labelOf(arm)} (${figure(arm, metric)})`
  const level = rest
    .map((arm) => ({ arm, result: between(run, best, arm, metric) }))
    .filter(({ result }) => result?.winner !== best.strategy)
  const [nearest] = level
  const when = metric === 'fidelity' && searches(best) ? ' when it has a question to search by' : ''
  if (!nearest) return `${scored(best)}, which beats every other${when}. The next is ${scored(next)}.`
  if (nearest.result?.difference.sessions === 1) return 'it takes more than one session to say.'

  const open = [best, ...level.map(({ arm }) => arm)]
  const names = [...open.slice(0, MOST_NAMED).map(scored), ...(open.length > MOST_NAMED ? ['another'] : [])]
  const why = whyLevel(nearest.result, best, nearest.arm, metric)
  const [cheapest] = open.every((arm) => dearer(arm, best) !== undefined)
    ? open.toSorted((a, b) => (cachedTotalTokens(a) ?? 0) - (cachedTotalTokens(b) ?? 0))
    : []
  const thrifty = cheapest ? ` Of these, ${labelOf(cheapest)} costs least with caching.` : ''
  return `${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names)}, since ${why}.${thrifty}`
}

/** By what share `a` costs more than `b`, with caching. Not known on the stand-in, whose summaries are of another size. */
function dearer(a: Entrant, b: Entrant): number | undefined {
  const [own, other] = [a, b].map(cachedTotalTokens)
  return own && other && !a.atBest && !b.atBest && a.sessions === b.sessions ? own / other - 1 : undefined
}

/** What the ranking hides: a rolling summary that is ahead of our own, or a lead that comes of knowing the question. */
function proviso(run: Run, ranking: readonly Entrant[], metric: MetricName): string[] {
  const rolling = named(run, ranking, 'compact-rolling')
  const own = ranking.find((arm) => OUR_OWN.some((use) => named(run, [arm], use)))
  for (const measure of metric === 'fidelity' ? (['fidelity', 'unprompted'] as const) : [metric]) {
    if (!rolling?.[measure] || !own?.[measure] || merit(rolling, measure) <= merit(own, measure)) continue
    const result = between(run, rolling, own, measure)
    const stands = result?.winner ? 'beats' : 'is ahead of'
    const figures = `${figure(rolling, measure)} against ${figure(own, measure)}${result?.winner ? '' : ', with no clear winner'}`
    const more = Math.round((dearer(own, rolling) ?? 0) * 100)
    const price =
      more === 0 ? '' : ` With caching, ${labelOf(own)} costs ${Math.abs(more)}% ${more > 0 ? 'more' : 'less'}.`
    const finding = `a rolling summary ${stands} our own ${labelOf(own)}: ${figures}.${price}`
    return [measure === 'unprompted' ? `Unprompted, with no question to search by, ${finding}` : capitalised(finding)]
  }
  const [best] = ranking
  if (metric !== 'fidelity' || !best || !searches(best)) return []
  const [other] = ranked(run, ranking.slice(1), 'unprompted')
  const rival = other ? `, and ${labelOf(other)} ${figure(other, 'unprompted')}` : ''
  return [`Unprompted, with no question to search by, ${labelOf(best)} keeps ${figure(best, 'unprompted')}${rival}.`]
}

function searches({ unprompted, retained }: Entrant): boolean {
  return unprompted !== undefined && share(unprompted.mean) !== share(retained?.mean)
}

/** Figures that explain the two, with no winner named. */
function inDetail(compact: Named, thrift: Named): string[] {
  const both = (metric: MetricName): string => `Thrift ${figure(thrift, metric)} and Compact ${figure(compact, metric)}`
  return [
    thrift.sameWords &&
      thrift.reworded &&
      `Asked in the evidence's words: ${both('sameWords')}. Asked in other words: ${both('reworded')}.`,
    searches(thrift) && `Given the session's own next query in place of the question: ${both('unprompted')}.`,
    compact.ceiling &&
      compact.summarizations &&
      `With a perfect summarizer Compact would retain ${share(compact.ceiling.mean)}.`,
  ].filter((sentence) => typeof sentence === 'string')
}

export function tooRecentNote({ tooRecent }: Standings): string | false {
  return (
    tooRecent > 0 &&
    `Left out here, though not in the CSVs: ${plural(tooRecent, 'probe')} too recent for any strategy to have lost.`
  )
}

/** What was not measured. */
export function notesOf(run: Run): string[] {
  return [...neverCompacted(run), ...caveats(run)]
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

/** "12 sessions", "877 turns" and "428 probes". */
export function sizeOf({ sessions }: Run): string[] {
  return [
    plural(sessions.length, 'session'),
    plural(sum(sessions.map(({ turns }) => turns)), 'turn'),
    plural(sum(sessions.map(({ probes }) => probes.length)), 'probe'),
  ]
}
