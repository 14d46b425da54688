import { datesIn } from '../../text/dates.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { searchTerms } from '../../text/words.js'
import { isToolCall, type Turn } from '../../turns/turn.js'
import { Catalogue, type CutItem, type Passage, type Term } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import { type Cutter, labelOf } from './passages.js'
import { Relevance } from './relevance.js'

/** An agent and its tools say far more than people do, and most of it can be had again. */
const MACHINE_FACTOR = 0.5
/** For what was said by somebody whom the query names. */
const NAMED_SPEAKER_FACTOR = 2
/** A long passage is likelier to hold what is wanted, but less than in proportion to its price. */
const PRICE_EXPONENT = 0.3
/** Five unseen words earn half the novelty bonus. */
const HALF_NOVELTY = 5
const RECENCY_HALF_LIFE_TURNS = 10
/** A query of more terms than this is a piece of work rather than a question, and says less about what is needed. */
const FOCUSED_TERMS = 10
const MOST_NAME_EMPHASIS = 4
/** A name that has not come up for this many turns counts half. */
const NAME_HALF_LIFE_TURNS = 200
/** Names that are worth this much for each token earn a passage half the name bonus. */
const HALF_NAME_WORTH = 0.2

type QuerylessWeights = Pick<RecallParameters, 'salienceWeight' | 'nameWeight' | 'recencyWeight'>

/** One replay's history as passages, and what each is worth to a query. It shows only the turns that it was given. */
export class RecallIndex {
  readonly items: CutItem[] = []
  readonly passages: Passage[] = []
  private catalogue?: Catalogue
  private readonly relevance: Relevance
  /** For each speaker that has a name, its terms and their passages. */
  private readonly speakers = new Map<string, { terms: string[]; passages: number[] }>()
  // Columns with a row for each passage, which a query runs through several times faster than objects.
  private readonly turns: number[] = []
  private readonly saliences: number[] = []
  private readonly sourceFactors: number[] = []
  private readonly priceFactors: number[] = []
  private readonly nameWorths: number[] = []
  private readonly nameTurns: number[] = []

  constructor(
    private readonly cut: Cutter,
    private readonly countTokens: CountTokens,
    private readonly parameters: RecallParameters,
  ) {
    this.relevance = new Relevance(this.passages, parameters)
  }

  /** Returns the turn's passages. */
  add(turn: Turn): Passage[] {
    const before = this.passages.length
    for (const item of turn.items) {
      const catalogue = this.catalogueFor(item)
      const cutItem = catalogue.items[this.items.length] ?? catalogue.add(item)
      this.items.push(cutItem)
      const label = isToolCall(item) ? '' : labelOf(item)
      const speaker = isToolCall(item) || label === item.role ? undefined : this.speaker(label)
      for (const passage of catalogue.passages.slice(cutItem.start, cutItem.end)) {
        speaker?.passages.push(passage.index)
        this.addPassage(passage, speaker !== undefined || label === 'user')
      }
    }
    return this.passages.slice(before)
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(query: string, weights: QuerylessWeights = this.parameters, count = this.passages.length): Float64Array {
    const { turns, saliences, sourceFactors, priceFactors, nameWorths, nameTurns } = this
    const { salienceWeight, nameWeight, recencyWeight } = weights
    const asked = new Map(searchTerms(query).map((term) => [term, 1]))
    const named = [...this.speakers.values()].filter((speaker) => speaker.terms.some((term) => asked.has(term)))
    // A speaker's name mostly stands in what others say to them, and the query is seldom about that.
    for (const term of named.flatMap((speaker) => speaker.terms)) asked.set(term, 0.1)

    const scores = this.relevance.score(this.termsOf(asked), datesIn(query), count)
    for (let at = 0; at < count; at++) {
      scores[at] = ((scores[at] ?? 0) + salienceWeight * (saliences[at] ?? 0)) * (sourceFactors[at] ?? 0)
    }
    for (const { passages } of named) {
      for (const at of passages) if (at < count) scores[at] = (scores[at] ?? 0) * NAMED_SPEAKER_FACTOR
    }
    const now = turns.at(-1) ?? 0
    const emphasis = Math.min(MOST_NAME_EMPHASIS, asked.size / FOCUSED_TERMS || 1)
    for (let at = 0; at < count; at++) {
      let score = scores[at] ?? 0
      const names = emphasis * (nameWorths[at] ?? 0)
      if (names > 0 && nameWeight > 0) {
        const half = HALF_NAME_WORTH * (1 + (now - (nameTurns[at] ?? 0)) / NAME_HALF_LIFE_TURNS)
        score += (nameWeight * names) / (names + half)
      }
      if (recencyWeight > 0)
        score += recencyWeight * (RECENCY_HALF_LIFE_TURNS / (RECENCY_HALF_LIFE_TURNS + now - (turns[at] ?? 0)))
      scores[at] = score * (priceFactors[at] ?? 0)
    }
    return scores
  }

  /** The shared catalogue, for as long as its history is this one. */
  private catalogueFor(item: Turn['items'][number]): Catalogue {
    this.catalogue ??= Catalogue.sharedFrom(item, this.cut, this.countTokens)
    const next = this.catalogue.items[this.items.length]
    if (next && next.item !== item) this.leaveSharedCatalogue()
    return this.catalogue
  }

  private leaveSharedCatalogue(): void {
    const catalogue = new Catalogue(this.cut, this.countTokens)
    for (const [at, { item }] of this.items.entries()) this.items[at] = catalogue.add(item)
    for (const passage of catalogue.passages) this.passages[passage.index] = passage
    this.catalogue = catalogue
  }

  private addPassage(passage: Passage, isPerson: boolean): void {
    const { novelty, tokens, parent, credits } = passage
    this.passages.push(passage)
    this.relevance.add(passage)
    this.turns.push(parent.item.turn)
    this.saliences.push(((isPerson ? 1 : 0) + (2 * novelty) / (novelty + HALF_NOVELTY)) / 3)
    this.sourceFactors.push(isPerson ? 1 : MACHINE_FACTOR)
    this.priceFactors.push((1 + tokens / 10) ** -PRICE_EXPONENT)
    this.nameWorths.push(0)
    this.nameTurns.push(0)
    for (const credit of credits) {
      this.nameWorths[credit.passage] = credit.worth
      this.nameTurns[credit.passage] = credit.turn
    }
  }

  private speaker(name: string): { terms: string[]; passages: number[] } {
    const speaker = this.speakers.get(name) ?? { terms: searchTerms(name), passages: [] }
    this.speakers.set(name, speaker)
    return speaker
  }

  private termsOf(asked: ReadonlyMap<string, number>): Map<Term, number> {
    const terms = new Map<Term, number>()
    for (const [text, weight] of asked) {
      const term = this.catalogue?.terms.get(text)
      if (term) terms.set(term, weight)
    }
    return terms
  }
}
