import { datesIn, type PartialDate } from '../../../text/dates.js'
import type { Day, Passage } from '../catalogue.js'
import type { RecallParameters } from '../parameters.js'
import { dateMatch } from './dates.js'
import { TermIndex } from './term-index.js'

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
