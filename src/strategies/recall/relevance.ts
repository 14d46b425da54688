import { datesIn, type PartialDate } from '../../text/dates.js'
import type { Passage, Term } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import type { CountedText } from './passages.js'

// BM25's k1 and b.
const SATURATION = 1.2
const LENGTH_DISCOUNT = 0.5
const BASE = SATURATION * (1 - LENGTH_DISCOUNT)

const EPISODE_TOKENS = 400
/** What is left of a neighbour's share with each further step. */
const FADE = 0.8
const FOLLOWED_MATCHES = 3
/** How many of a best match's rarest terms stand for its subject. */
const SUBJECT_TERMS = 8

/** A stretch of conversation within one day. */
interface Episode {
  tokens: number
  readonly day?: CountedText
  readonly date?: PartialDate
}

type WeightedTerms = ReadonlyMap<Term, number>

/**
 * How well each passage serves a query: by its own words, and by those of the passages around and before it. The terms
 * may list passages that another replay has reached, so every count here stops at those that were added.
 */
export class Relevance {
  /** In terms, for each passage and for each episode. */
  private readonly lengths: number[] = []
  private readonly episodeLengths: number[] = []
  private totalLength = 0
  private readonly episodes: Episode[] = []
  private readonly episodeOf: number[] = []
  private readonly scratch = { own: new Scratch(), episodes: new Scratch(), total: new Scratch() }

  constructor(
    private readonly passages: readonly Passage[],
    private readonly parameters: RecallParameters,
  ) {}

  add(passage: Passage): void {
    const { day } = passage.parent
    let episode = this.episodes.at(-1)
    if (!episode || episode.tokens > EPISODE_TOKENS || episode.day?.text !== day?.text) {
      episode = { tokens: 0, day, date: day && datesIn(day.text)[0] }
      this.episodes.push(episode)
      this.episodeLengths.push(0)
    }
    episode.tokens += passage.tokens
    const place = this.episodes.length - 1
    this.episodeLengths[place] = (this.episodeLengths[place] ?? 0) + passage.length
    this.episodeOf.push(place)
    this.lengths.push(passage.length)
    this.totalLength += passage.length
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(terms: WeightedTerms, dates: readonly PartialDate[], count: number): Float64Array {
    const { neighbourWeight, followUpWeight } = this.parameters
    const { episodeOf } = this
    const own = this.scratch.own.zeros(count)
    scaleTo(1, this.scorePassages(terms, own, 0), own)
    const total = this.scratch.total.zeros(count)
    let bestFollowUp = 0
    for (const match of bestOf(own, FOLLOWED_MATCHES))
      bestFollowUp = Math.max(bestFollowUp, this.scorePassages(this.subjectOf(match, terms), total, match + 1))
    const followUp = bestFollowUp && followUpWeight / bestFollowUp

    const episodes = this.scoreEpisodes(terms, dates)
    for (let at = 0, before = 0; at < count; at++) {
      const match = own[at] ?? 0
      total[at] = (total[at] ?? 0) * followUp + match + neighbourWeight * before + (episodes[episodeOf[at] ?? 0] ?? 0)
      before = fade(before, match)
    }
    for (let at = count - 1, after = 0; at >= 0; at--) {
      total[at] = (total[at] ?? 0) + neighbourWeight * after
      after = fade(after, own[at] ?? 0)
    }
    return total
  }

  /** Adds the BM25 score of each passage from `start` on, as far as `scores` has room. Returns the highest. */
  private scorePassages(terms: WeightedTerms, scores: Float64Array, start: number): number {
    let best = 0
    const { lengths } = this
    const perTerm = (SATURATION * LENGTH_DISCOUNT * lengths.length) / this.totalLength
    for (const [term, weight] of terms) {
      const { holders, counts } = term
      const worth = weight * rarity(holdersBefore(term, lengths.length), lengths.length)
      for (let at = holdersBefore(term, start), end = holdersBefore(term, scores.length); at < end; at++) {
        const passage = holders[at] ?? 0
        const count = counts[at] ?? 0
        const score = (scores[passage] ?? 0) + (worth * count) / (count + BASE + perTerm * (lengths[passage] ?? 0))
        scores[passage] = score
        if (score > best) best = score
      }
    }
    return best
  }

  /** BM25 again, with each episode as one document, and a bonus for being from a date that the query names. */
  private scoreEpisodes(terms: WeightedTerms, dates: readonly PartialDate[]): Float64Array {
    const { episodes, episodeLengths } = this
    const { episodeWeight, dateWeight } = this.parameters
    const scores = this.scratch.episodes.zeros(episodes.length)
    const perTerm = (SATURATION * LENGTH_DISCOUNT * episodes.length) / this.totalLength
    const [holders, counts]: [number[], number[]] = [[], []]
    let best = 0
    for (const [term, weight] of terms) {
      const found = this.listEpisodes(term, holders, counts)
      const worth = weight * rarity(found, episodes.length)
      for (let at = 0; at < found; at++) {
        const episode = holders[at] ?? 0
        const count = counts[at] ?? 0
        const score =
          (scores[episode] ?? 0) + (worth * count) / (count + BASE + perTerm * (episodeLengths[episode] ?? 0))
        scores[episode] = score
        if (score > best) best = score
      }
    }
    scaleTo(episodeWeight, best, scores)
    if (dates.length === 0) return scores
    for (const [at, { date }] of episodes.entries()) {
      if (!date) continue
      const match = dates.reduce((best, asked) => Math.max(best, dateMatch(asked, date)), 0)
      scores[at] = (scores[at] ?? 0) + dateWeight * match
    }
    return scores
  }

  /** Writes down the episodes that hold the term, and how often each does. Returns how many they are. */
  private listEpisodes(term: Term, holders: number[], counts: number[]): number {
    const { episodeOf } = this
    let found = 0
    for (let at = 0, last = -1, count = 0, end = holdersBefore(term, episodeOf.length); at < end; at++) {
      const episode = episodeOf[term.holders[at] ?? 0] ?? 0
      if (episode !== last) {
        holders[found++] = last = episode
        count = 0
      }
      count += term.counts[at] ?? 0
      counts[found - 1] = count
    }
    return found
  }

  /** A later passage can change a value without one word of the query, but it does share words with what it changes. */
  private subjectOf(passage: number, query: WeightedTerms): WeightedTerms {
    const rarest = (this.passages[passage]?.terms ?? [])
      .map((term) => ({ term, holders: holdersBefore(term, this.lengths.length) }))
      .filter(({ term, holders }) => holders > 1 && !query.has(term))
      .sort((a, b) => a.holders - b.holders)
    return new Map(rarest.slice(0, SUBJECT_TERMS).map(({ term }) => [term, 1]))
  }
}

/** How many of the first `count` passages hold the term. */
function holdersBefore({ holders }: Term, count: number): number {
  if (count === 0) return 0
  let high = holders.length
  if ((holders[high - 1] ?? 0) < count) return high
  let low = 0
  while (low < high) {
    const middle = (low + high) >> 1
    if ((holders[middle] ?? 0) < count) low = middle + 1
    else high = middle
  }
  return low
}

/** BM25's inverse document frequency. */
function rarity(holders: number, documents: number): number {
  return Math.log(1 + (documents - holders + 0.5) / (holders + 0.5))
}

/** People tell of a day's events for about a week. */
const DAYS_TOLD = 7

/** How likely what was said on one date is to tell of the date asked about: 1 in its month, 2 just after its day. */
export function dateMatch(asked: PartialDate, said: PartialDate): number {
  const toDays = ({ year = said.year ?? 0, month, day = 1 }: PartialDate): number =>
    Date.UTC(year, month - 1, day) / 86_400_000
  const inMonth = asked.month === said.month && (asked.year ?? said.year) === said.year
  if (asked.day === undefined) return inMonth ? 1 : 0
  const daysAfter = toDays(said) - toDays(asked)
  if (daysAfter >= -1 && daysAfter <= DAYS_TOLD) return 2
  return inMonth ? 0.5 : 0
}

/** Room for one number a passage, reused from query to query. */
class Scratch {
  private values = new Float64Array(0)

  zeros(length: number): Float64Array {
    if (length > this.values.length) this.values = new Float64Array(length * 2)
    return this.values.subarray(0, length).fill(0)
  }
}

/** Stops at 0, since arithmetic on the tiniest numbers is many times slower. */
function fade(carried: number, match: number): number {
  if (carried <= 1e-6 || carried * FADE < match) return match
  return carried * FADE
}

function scaleTo(highest: number, best: number, scores: Float64Array): void {
  if (best === 0) return
  const factor = highest / best
  for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) * factor
}

/** The indices of the few highest scores above 0. */
function bestOf(scores: Float64Array, count: number): number[] {
  const best: number[] = []
  for (let at = 0, bar = 0; at < scores.length; at++) {
    if ((scores[at] ?? 0) <= bar) continue
    best.push(at)
    best.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
    if (best.length > count) bar = scores[best.pop() ?? 0] ?? 0
  }
  return best
}
