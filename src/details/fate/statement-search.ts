import { largest, memoizeWeakly, sum } from '../../support/collections.js'
import { liftedBans, outdatedTerms, replacedTerms, reversals } from './conflicts.js'
import type { Fate } from './fate.js'
import { bestOf, type Match, type Passage, rankSentences, type Search } from './search.js'
import type { ContextIndex, SearchableText } from './searchable-text.js'
import { type Sentence, sentencesOf } from './sentences.js'
import { isFigure, termsByWord } from './terms.js'
import { anyHas, MOST, Wording } from './wording.js'

/** A statement is lost where no passage has this share of its weight. */
const LOST_BELOW = 0.4
/** From this share on, a sentence is the statement itself, and so a difference is a contradiction. */
const NEARLY_ALL = 0.8
/** A statement is not kept without a part of this share of its weight, nor lost with one of half as much. */
const LARGE_PART = 0.25

/** A summary shortens a long statement to a sentence that has this share of it. */
const LEAST_OF_AN_ABRIDGEMENT = 0.2
/** As many rare words as unrelated sentences do not share, where 1 is a word that a single message has. */
const BEYOND_CHANCE = 1.5
/** A word that is less rare than this stands in most contexts, and does not by itself show that a statement is there. */
const COMMON_BELOW = 0.5

const MAIN_SENTENCES_TRIED = 4
const SEVERAL_WORDS = 3
const CLAUSE_END = /[,;:|]\s|[()—，；]|\s(?:-|so|since|because|but|which)\s/

/** Looks for a statement by the share of its weight that a passage has. */
export class StatementSearch implements Search {
  readonly leastToKeep = MOST
  private ownClauses?: readonly Wording[]
  private ownWords?: readonly (readonly string[])[]

  constructor(
    private readonly statement: Wording,
    private readonly options = { partIsEnough: true },
  ) {}

  /** Those that are a large enough part of it. */
  private get clauses(): readonly Wording[] {
    const { sentences, rarity, weight: whole } = this.statement
    this.ownClauses ??= sentences
      .flatMap(({ text }) => text.split(CLAUSE_END))
      .map((text) => new Wording(sentencesOf(text), rarity))
      .filter(({ terms, weight }) => terms.length > 1 && weight > (whole * LARGE_PART) / 2)
    return this.ownClauses
  }

  /** The terms of each distinct word. */
  private get words(): readonly (readonly string[])[] {
    if (!this.ownWords) {
      const words = termsByWord(this.statement.sentences.map(({ text }) => text).join(' '))
      this.ownWords = [...new Map(words.map((word) => [word.join(), word])).values()]
    }
    return this.ownWords
  }

  ceilings(context: ContextIndex): number[] {
    return context.shares(this.statement)
  }

  couldSay(context: ContextIndex): boolean[] {
    const ceilings = this.ceilings(context)
    if (!this.options.partIsEnough) return ceilings.map((ceiling) => ceiling >= LOST_BELOW)
    const ofClauses = this.clauses.map((clause) => context.shares(clause))
    const hasClause = (place: number): boolean => ofClauses.some((shares) => (shares[place] ?? 0) >= NEARLY_ALL)
    return ceilings.map(
      (ceiling, place) =>
        ceiling >= LEAST_OF_AN_ABRIDGEMENT || (ceiling > (NEARLY_ALL * LARGE_PART) / 2 && hasClause(place)),
    )
  }

  readonly match = memoizeWeakly((block: SearchableText): Match => {
    const matches: Match[] = []
    const passages = this.passagesIn(block).map((passage) => ({ passage, support: this.statement.shareIn(passage) }))
    for (const { passage, support } of passages.sort((a, b) => b.support - a.support)) {
      // Nothing with less support can do better.
      if (matches.some(({ fate }) => fate === 'kept' || (fate === 'unclear' && support < MOST))) break
      matches.push({ fate: this.fateIn(passage, support), support, passage })
    }
    return bestOf(matches)
  })

  private wordsIn({ has }: Sentence): (readonly string[])[] {
    return this.words.filter((word) => word.every((term) => has.has(term)))
  }

  /** Whether a passage with little of the statement may still be all that a summary needed to say of it. */
  private hasPart([main]: Passage, support: number): boolean {
    if (this.hasClause(main)) return true
    const { rarity } = this.statement
    const shared = this.wordsIn(main)
    if (support < LEAST_OF_AN_ABRIDGEMENT || shared.length < SEVERAL_WORDS) return false
    const isDrawnFromIt = new Wording([main], rarity).shareIn([this.statement]) >= MOST
    return isDrawnFromIt || sum(shared.map((word) => Math.min(1, largest(word.map(rarity))))) >= BEYOND_CHANCE
  }

  private hasClause(text: Sentence): boolean {
    return this.clauses.some((clause) => clause.shareIn([text]) >= NEARLY_ALL)
  }

  /**
   * A summary may spread a detail over several sentences, so one that shares enough words may join the main one.
   * Where they stand in the block plays no part.
   */
  private passagesIn(block: SearchableText): Passage[] {
    const { statement } = this
    // One word in common with a longer statement is chance.
    const fewest = statement.terms.length > 3 ? 2 : 1
    const related = [...block.sharing(statement.terms)].flatMap(([sentence, shared]) =>
      shared >= fewest && (statement.isBare || !sentence.isBare) ? sentence : [],
    )
    const ranked = rankSentences(related, (sentence) => statement.shareIn([sentence]))
    const joiners = ranked.filter((sentence) => this.wordsIn(sentence).length >= SEVERAL_WORDS)
    return ranked.slice(0, MAIN_SENTENCES_TRIED).map((main) => this.extend(main, joiners))
  }

  /** Adds the joiner with most of what is still missing, again and again. */
  private extend(main: Sentence, joiners: readonly Sentence[]): Passage {
    const { statement } = this
    const passage: [Sentence, ...Sentence[]] = [main]
    let offers = joiners.map(({ has }) => statement.terms.filter((term) => has.has(term)))
    for (let last: Sentence | undefined = main; last && passage.length < statement.sentences.length + 2; ) {
      const { has }: Sentence = last
      offers = offers.map((terms) => terms.filter((term) => !has.has(term)))
      const gains = offers.map((terms) => statement.weigh(terms))
      const most = largest(gains)
      last = most > 0 ? joiners[gains.indexOf(most)] : undefined
      if (last) passage.push(last)
    }
    return passage
  }

  private fateIn(passage: Passage, support: number): Fate {
    const { partIsEnough } = this.options
    if (support < LOST_BELOW && !(partIsEnough && this.hasPart(passage, support))) return 'lost'
    if (support < MOST && !partIsEnough) return 'unclear'
    const lacksPart = this.clauses.some(
      // Two words may be a mere label, such as "Root cause".
      (clause) =>
        clause.terms.length > 2 && clause.weight > this.statement.weight * LARGE_PART && clause.shareIn(passage) === 0,
    )
    const mayBeChance = this.statement.terms.length === 1 && this.statement.weight < COMMON_BELOW
    return objection(this.statement, passage) ?? (support >= MOST && !lacksPart && !mayBeChance ? 'kept' : 'unclear')
  }
}

/** The fate where the passage has the statement's words, and may yet say something else. */
function objection(statement: Wording, passage: Passage): Fate | undefined {
  const shareOf = (terms: readonly string[]): number => statement.shareIn([{ has: new Set(terms) }])
  const lifted = liftedBans(statement, passage)
  // A ban that opens a statement is its point, and the rest is its reason.
  if (lifted.some((terms) => shareOf(terms) >= MOST || terms[0] === statement.terms[0])) return 'lost'

  const reversed = reversals(statement, passage)
  const replaced = replacedTerms(statement, passage)
  const changed = replaced.filter((term) => isFigure(term) && !anyHas(passage, term))
  const isElseTheSame = statement.shareIn([passage[0], { has: new Set(changed) }]) >= NEARLY_ALL
  const isOpposite = reversed.some(({ isPlain, terms }) => isPlain && shareOf(terms) >= MOST)
  if (isElseTheSame && (changed.length > 0 || isOpposite)) return 'lost'

  const figures = statement.terms.filter(isFigure)
  const hasNoFigure = figures.length > 0 && !figures.some((figure) => anyHas(passage, figure))
  const altered = [...replaced, ...outdatedTerms(statement, passage)]
  const isAltered = altered.some(isFigure) || shareOf(altered) >= LARGE_PART / 2
  return lifted.length > 0 || reversed.length > 0 || isAltered || hasNoFigure ? 'unclear' : undefined
}
