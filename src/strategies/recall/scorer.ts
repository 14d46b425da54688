import { memoize, sum, unique } from '../../support/collections.js'
import { isToolCall } from '../../turns/turn.js'
import type { Passage } from './catalogue.js'
import { datesIn } from './dates.js'
import type { RecallParameters } from './parameters.js'
import { labelOf } from './passages.js'
import { RecurringNames } from './recurring-names.js'
import { Relevance } from './relevance.js'
import { searchTerms } from './search-terms.js'

/** An agent and its tools say far more than people do, and most of it can be had again. */
const MACHINE_FACTOR = 0.5
/** For all who are not the speaker that a query names. */
const OTHER_SPEAKER_FACTOR = 0.5
/** A long passage is likelier to hold what is wanted, but less than in proportion to its price. */
const PRICE_EXPONENT = 0.3
/** So many new terms make a passage half as novel as can be. */
const HALF_NOVELTY = 5
const RECENCY_HALF_LIFE_TURNS = 10
/** A query of more terms than this is a piece of work rather than a question, and says less about what is needed. */
const FOCUSED_TERMS = 10
const MOST_NAME_EMPHASIS = 4

/** What is known of a passage before any query. */
interface Traits {
  readonly turn: number
  /** The terms of its speaker's name: one array for each speaker. */
  readonly speaker?: readonly string[]
  /** From 0 up to 1. */
  readonly salience: number
  readonly factor: number
  readonly priceFactor: number
}

/** Says what each passage is worth to a query, for its price. */
export class Scorer {
  private readonly relevance: Relevance
  private readonly names = new RecurringNames()
  private readonly traits: Traits[] = []
  private readonly speakers = new Set<readonly string[]>()
  private readonly termsOfName = memoize(searchTerms)

  constructor(private readonly parameters: RecallParameters) {
    this.relevance = new Relevance(parameters)
  }

  /** Call it for every passage, in order. */
  add(passage: Passage): void {
    const { item, heading, start } = passage.entry
    const label = isToolCall(item) ? '' : labelOf(item)
    const speaker = isToolCall(item) || label === item.role ? undefined : this.termsOfName(label)
    if (speaker) this.speakers.add(speaker)
    const isPerson = speaker !== undefined || label === 'user'
    const isFirst = passage.index === start
    const terms = searchTerms(heading ? (isFirst ? heading.text : '') + passage.text : passage.text.slice(label.length))

    const novelty = sum(unique(terms).map((term) => 1 / (1 + this.relevance.passageIndex.holders(term))))
    this.traits.push({
      turn: item.turn,
      speaker,
      salience: ((isPerson ? 1 : 0) + (2 * novelty) / (novelty + HALF_NOVELTY)) / 3,
      factor: isPerson ? 1 : MACHINE_FACTOR,
      priceFactor: (1 + passage.tokens / 10) ** -PRICE_EXPONENT,
    })
    this.relevance.add(passage, terms)
    this.names.add(passage)
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(query: string, count: number): Float64Array {
    const { salienceWeight, nameWeight, recencyWeight } = this.parameters
    const terms = new Map(searchTerms(query).map((term) => [term, 1]))
    const named = new Set([...this.speakers].filter((name) => name.some((term) => terms.has(term))))
    // A speaker's name mostly stands in what others say to them, and the query is seldom about that.
    for (const term of [...named].flat()) terms.set(term, 0.1)

    const scores = this.relevance.score(terms, datesIn(query), count)
    const now = this.traits.at(-1)?.turn ?? 0
    const emphasis = Math.min(MOST_NAME_EMPHASIS, terms.size / FOCUSED_TERMS || 1)
    for (let at = 0; at < count; at++) {
      const traits = this.traits[at]
      if (!traits) break
      const isOther = named.size > 0 && !(traits.speaker && named.has(traits.speaker))
      const said = ((scores[at] ?? 0) + salienceWeight * traits.salience) * (isOther ? OTHER_SPEAKER_FACTOR : 1)
      const recency = recencyWeight / (1 + (now - traits.turn) / RECENCY_HALF_LIFE_TURNS)
      scores[at] =
        (said * traits.factor + recency + nameWeight * this.names.score(at, now, emphasis)) * traits.priceFactor
    }
    return scores
  }
}
