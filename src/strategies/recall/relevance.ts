import { datesIn, type PartialDate } from '../../text/dates.js'
import type { Day, Passage } from './catalogue.js'
import type { RecallParameters } from './parameters.js'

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

const SATURATION = 1.2
const LENGTH_DISCOUNT = 0.5

/** An inverted index that scores by BM25. Documents are numbered from 0, and only the newest one can grow. */
export class TermIndex {
  /** For each term, pairs of a document and how often the term stands in it. */
  private readonly postings = new Map<string, number[]>()
  private readonly lengths: number[] = []
  private totalLength = 0

  /** Returns how novel the terms are: each counts 1 if no other document holds it, a half if one does, and so on. */
  add(document: number, terms: readonly string[]): number {
    this.lengths[document] = (this.lengths[document] ?? 0) + terms.length
    this.totalLength += terms.length
    let novelty = 0
    for (const term of terms) {
      const list = this.postings.get(term)
      if (list && list[list.length - 2] === document) {
        list[list.length - 1] = (list[list.length - 1] ?? 0) + 1
        continue
      }
      novelty += 1 / (1 + (list?.length ?? 0) / 2)
      if (list) list.push(document, 1)
      else this.postings.set(term, [document, 1])
    }
    return novelty
  }

  /** How many documents hold the term. */
  holders(term: string): number {
    return (this.postings.get(term)?.length ?? 0) / 2
  }

  /** Adds to `scores` what each document from `start` on scores for the weighted terms, as far as it has room. */
  score(query: ReadonlyMap<string, number>, scores: Float64Array, start = 0): void {
    const { lengths } = this
    const base = SATURATION * (1 - LENGTH_DISCOUNT)
    const perTerm = (SATURATION * LENGTH_DISCOUNT * lengths.length) / this.totalLength
    for (const [term, weight] of query) {
      const list = this.postings.get(term)
      if (!list) continue
      const holders = list.length / 2
      const worth = weight * Math.log(1 + (lengths.length - holders + 0.5) / (holders + 0.5))
      for (let at = 0; at < list.length; at += 2) {
        const document = list[at] ?? 0
        if (document < start || document >= scores.length) continue
        const count = list[at + 1] ?? 0
        const gain = (worth * count) / (count + base + perTerm * (lengths[document] ?? 0))
        scores[document] = (scores[document] ?? 0) + gain
      }
    }
  }
}

const EPISODE_TOKENS = 400
/** What is left of a neighbour's share with each further step. */
const FADE = 0.8
const FOLLOWED_MATCHES = 3
/** How many of a best match's rarest terms stand for its subject. */
const SUBJECT_TERMS = 8

/** A stretch of conversation within one day. */
interface Episode {
  tokens: number
  readonly day?: Day
  readonly date?: PartialDate
}

/** Room for one number a passage, reused from query to query. */
class Scratch {
  private values = new Float64Array(0)

  zeros(length: number): Float64Array {
    if (length > this.values.length) this.values = new Float64Array(length * 2)
    return this.values.subarray(0, length).fill(0)
  }
}

/** How well each passage serves a query: by its own words, and by those of the passages around and before it. */
export class Relevance {
  private readonly passageIndex = new TermIndex()
  private readonly episodeIndex = new TermIndex()
  private readonly episodes: Episode[] = []
  private readonly episodeOf: number[] = []
  private readonly termsOf: (readonly string[])[] = []
  private readonly scratch = { own: new Scratch(), episodes: new Scratch(), total: new Scratch() }

  constructor(private readonly parameters: RecallParameters) {}

  /** Returns how novel the passage's terms are. */
  add({ tokens, entry: { day } }: Passage, terms: readonly string[]): number {
    let episode = this.episodes.at(-1)
    if (!episode || episode.tokens > EPISODE_TOKENS || episode.day !== day) {
      episode = { tokens: 0, day, date: day && datesIn(day.text)[0] }
      this.episodes.push(episode)
    }
    episode.tokens += tokens
    this.episodeIndex.add(this.episodes.length - 1, terms)
    this.episodeOf.push(this.episodes.length - 1)
    this.termsOf.push(terms)
    return this.passageIndex.add(this.termsOf.length - 1, terms)
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(terms: ReadonlyMap<string, number>, dates: readonly PartialDate[], count: number): Float64Array {
    const own = this.scratch.own.zeros(count)
    this.passageIndex.score(terms, own)
    scaleTo(1, own)
    const total = this.scratch.total.zeros(count)
    for (const match of bestOf(own, FOLLOWED_MATCHES))
      this.passageIndex.score(this.subjectOf(match, terms), total, match + 1)
    scaleTo(this.parameters.followUpWeight, total)

    const episodes = this.scoreEpisodes(terms, dates)
    const { neighbourWeight } = this.parameters
    for (let at = 0, before = 0; at < count; at++) {
      const match = own[at] ?? 0
      total[at] = (total[at] ?? 0) + match + neighbourWeight * before + (episodes[this.episodeOf[at] ?? 0] ?? 0)
      before = fade(before, match)
    }
    for (let at = count - 1, after = 0; at >= 0; at--) {
      total[at] = (total[at] ?? 0) + neighbourWeight * after
      after = fade(after, own[at] ?? 0)
    }
    return total
  }

  private scoreEpisodes(terms: ReadonlyMap<string, number>, dates: readonly PartialDate[]): Float64Array {
    const { episodeWeight, dateWeight } = this.parameters
    const scores = this.scratch.episodes.zeros(this.episodes.length)
    this.episodeIndex.score(terms, scores)
    scaleTo(episodeWeight, scores)
    if (dates.length === 0) return scores
    for (const [at, { date }] of this.episodes.entries()) {
      if (!date) continue
      const match = dates.reduce((best, asked) => Math.max(best, dateMatch(asked, date)), 0)
      scores[at] = (scores[at] ?? 0) + dateWeight * match
    }
    return scores
  }

  /** A later passage can change a value without one word of the query, but it does share words with what it changes. */
  private subjectOf(passage: number, query: ReadonlyMap<string, number>): Map<string, number> {
    const rarest = [...new Set(this.termsOf[passage])]
      .map((term) => ({ term, holders: this.passageIndex.holders(term) }))
      .filter(({ term, holders }) => holders > 1 && !query.has(term))
      .sort((a, b) => a.holders - b.holders)
    return new Map(rarest.slice(0, SUBJECT_TERMS).map(({ term }) => [term, 1]))
  }
}

/** Stops at 0, since arithmetic on the tiniest numbers is many times slower. */
function fade(carried: number, match: number): number {
  return Math.max(match, carried > 1e-6 ? carried * FADE : 0)
}

function scaleTo(highest: number, scores: Float64Array): void {
  let best = 0
  for (let at = 0; at < scores.length; at++) if ((scores[at] ?? 0) > best) best = scores[at] ?? 0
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
