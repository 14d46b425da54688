import { leadOf } from '../../scoring/measure.js'
import { METRICS, type MetricName } from '../../scoring/metrics.js'
import { pairingOf, pairings } from '../../scoring/pairings.js'
import {
  type ArmRows,
  type ArmSummary,
  cachedTotalTokens,
  rowsByArm,
  summarizeRun,
} from '../../scoring/summarize-run.js'
import type { Measure } from '../../stats/clustered-mean.js'
import { armKey } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { count, dollars, plural, share, signed, tokens, withInterval } from '../../text/figures.js'
import { WHY_NO_WINNER } from './findings.js'

type Side = ArmRows & ArmSummary & { name: string }

/** How Compact and Thrift compare at one window. */
export interface MissionFinding {
  window: number
  /** Which keeps more, in a sentence. */
  verdict: string
  /** What each costs, in a sentence. */
  cost: string
  /** Where each wins, and how far a model could change that. */
  more: string[]
}

/** One for each window at which both ran and something was measured. */
export function missionFindings(run: Run): MissionFinding[] {
  return run.manifest.settings.windows.flatMap((window) => {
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
  })
}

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
  const told = ({ high, figures, clear }: typeof same): string =>
    `${high.name} ${clear ? 'leads' : 'is ahead within the noise'}, ${figures}`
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
