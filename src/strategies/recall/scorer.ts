import { memoizeFor } from '../../support/collections.js'
import { datesIn } from '../../text/dates.js'
import { searchTerms } from '../../text/words.js'
import { isToolCall } from '../../turns/turn.js'
import type { Passage } from './catalogue.js'
import { labelOf } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import { RecurringNames } from './recurring-names.js'
import { Relevance } from './relevance.js'

/** An agent and its tools say far more than people do, and most of it can be had again. */
const MACHINE_FACTOR = 0.5
/** For what was said by somebody whom the query names. */
const NAMED_SPEAKER_FACTOR = 2
/** A long passage is likelier to hold what is wanted, but less than in proportion to its price. */
const PRICE_EXPONENT = 0.3
/** So many new terms make a passage half as novel as can be. */
const HALF_NOVELTY = 5
const RECENCY_HALF_LIFE_TURNS = 10
/** A query of more terms than this is a piece of work rather than a question, and says less about what is needed. */
const FOCUSED_TERMS = 10
const MOST_NAME_EMPHASIS = 4

const termsOf = memoizeFor(searchTerms)

type QuerylessWeights = Pick<RecallParameters, 'salienceWeight' | 'nameWeight' | 'recencyWeight'>

/** Says what each passage is worth to a query, for its price. */
export class Scorer {
  private readonly relevance: Relevance
  private readonly names = new RecurringNames()
  /** For each speaker that has a name, its terms and their passages. */
  private readonly speakers = new Map<string, { terms: string[]; passages: number[] }>()
  // Columns with a row for each passage, which a query runs through several times faster than objects.
  private readonly turns: number[] = []
  private readonly saliences: number[] = []
  private readonly sourceFactors: number[] = []
  private readonly priceFactors: number[] = []

  constructor(private readonly parameters: RecallParameters) {
    this.relevance = new Relevance(parameters)
  }

  /** Call it for every passage, in order. Returns how novel its terms are. */
  add(passage: Passage): number {
    const { item, heading, start } = passage.entry
    const label = isToolCall(item) ? '' : labelOf(item)
    const hasName = !isToolCall(item) && label !== item.role
    if (hasName) {
      const speaker = this.speakers.get(label) ?? { terms: searchTerms(label), passages: [] }
      speaker.passages.push(passage.index)
      this.speakers.set(label, speaker)
    }
    const isPerson = hasName || label === 'user'
    const above = passage.index === start ? heading?.text : ''
    const terms = termsOf(heading ? above + passage.text : passage.text.slice(label.length), item)
    const novelty = this.relevance.add(passage, terms)

    this.turns.push(item.turn)
    this.saliences.push(((isPerson ? 1 : 0) + (2 * novelty) / (novelty + HALF_NOVELTY)) / 3)
    this.sourceFactors.push(isPerson ? 1 : MACHINE_FACTOR)
    this.priceFactors.push((1 + passage.tokens / 10) ** -PRICE_EXPONENT)
    this.names.add(passage)
    return novelty
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(query: string, count: number, weights: QuerylessWeights = this.parameters): Float64Array {
    const { turns, saliences, sourceFactors, priceFactors } = this
    const { salienceWeight, nameWeight, recencyWeight } = weights
    const terms = new Map(searchTerms(query).map((term) => [term, 1]))
    const named = [...this.speakers.values()].filter((speaker) => speaker.terms.some((term) => terms.has(term)))
    // A speaker's name mostly stands in what others say to them, and the query is seldom about that.
    for (const term of named.flatMap((speaker) => speaker.terms)) terms.set(term, 0.1)

    const scores = this.relevance.score(terms, datesIn(query), count)
    for (let at = 0; at < count; at++) {
      scores[at] = ((scores[at] ?? 0) + salienceWeight * (saliences[at] ?? 0)) * (sourceFactors[at] ?? 0)
    }
    for (const { passages } of named) {
      for (const at of passages) if (at < count) scores[at] = (scores[at] ?? 0) * NAMED_SPEAKER_FACTOR
    }
    const now = turns.at(-1) ?? 0
    const emphasis = Math.min(MOST_NAME_EMPHASIS, terms.size / FOCUSED_TERMS || 1)
    this.names.score(scores, { now, weight: nameWeight, emphasis })
    for (let at = 0; at < count; at++) {
      const recency = RECENCY_HALF_LIFE_TURNS / (RECENCY_HALF_LIFE_TURNS + now - (turns[at] ?? 0))
      scores[at] = ((scores[at] ?? 0) + recencyWeight * recency) * (priceFactors[at] ?? 0)
    }
    return scores
  }
}
