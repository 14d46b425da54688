import { largest, memoizeWeakly, sum } from '../../support/collections.js'
import { liftedBans, outdatedTerms, replacedTerms, reversals } from './conflicts.js'
import type { Fate } from './fate.js'
import { bestOf, type Match, type Passage, rankSentences } from './match.js'
import type { Search, SearchableText } from './searchable-text.js'
import { type Sentence, sentencesOf } from './sentences.js'
import { isFigure, termsByWord } from './terms.js'
import { anyHas, heldTogether, MOST, NEARLY_ALL, Wording } from './wording.js'

/** A statement is lost where no passage has this share of its weight. */
const LOST_BELOW = 0.4
/** A statement is not kept without a part of this share of its weight, nor lost with one of half as much. */
const LARGE_PART = 0.25

/** A summary shortens a long statement to a sentence that has this share of it. */
const LEAST_OF_AN_ABRIDGEMENT = 0.2
/** As many rare words as unrelated sentences do not share, where 1 is a word that a single message has. */
const BEYOND_CHANCE = 1.5
/** A word that is less rare than this stands in most contexts, and does not by itself show that a statement is there. */
const COMMON_BELOW = 0.5

const MAIN_SENTENCES_TRIED = 4
const JOINERS_TRIED = 16
const SEVERAL_WORDS = 3
const CLAUSE_END = /[,;:|]\s|[()—，；]|\s(?:-|so|since|because|but|which)\s/

/** Looks for a statement by the share of its weight that a passage has. */
export function statementSearch(statement: Wording, { partIsEnough } = { partIsEnough: true }): Search {
  const { sentences, rarity, weight } = statement
  const clauses = sentences
    .flatMap(({ text }) => text.split(CLAUSE_END))
    .map((text) => new Wording(sentencesOf(text), rarity))
    .filter((clause) => clause.terms.length > 1 && clause.weight > (weight * LARGE_PART) / 2)
  const allWords = termsByWord(sentences.map(({ text }) => text).join(' '))
  const words = [...new Map(allWords.map((word) => [word.join(), word])).values()]
  const held = memoizeWeakly((sentence: Sentence) => heldTogether(statement, sentence))
  const supportIn = (passage: readonly Sentence[]): number => statement.shareIn(passage.map(held))
  const wordsIn = (sentence: Sentence) => words.filter((word) => word.every((term) => held(sentence).has.has(term)))

  /** A summary may spread a detail over several sentences, anywhere. Each that joins adds most of what is missing. */
  function extend(passage: Passage, joiners: readonly Sentence[]): Passage {
    if (passage.length >= sentences.length + 2) return passage
    const [next] = rankSentences(joiners, (joiner) => supportIn([...passage, joiner]))
    const helps = next && supportIn([...passage, next]) > supportIn(passage)
    return helps ? extend([...passage, next], joiners) : passage
  }

  /** Whether a passage with little of the statement may still be all that a summary needed to say of it. */
  function hasPart([main]: Passage, support: number): boolean {
    if (clauses.some((clause) => clause.shareIn([held(main)]) >= NEARLY_ALL)) return true
    const shared = wordsIn(main)
    if (support < LEAST_OF_AN_ABRIDGEMENT || shared.length < SEVERAL_WORDS) return false
    const isDrawnFromIt = new Wording([main], rarity).shareIn([statement]) >= MOST
    return isDrawnFromIt || sum(shared.map((word) => Math.min(1, largest(word.map(rarity))))) >= BEYOND_CHANCE
  }

  function fateIn(passage: Passage, support: number): Fate {
    if (support < LOST_BELOW && !(partIsEnough && hasPart(passage, support))) return 'lost'
    // Two words may be a mere label, such as "Root cause".
    const lacksPart = clauses.some(
      (clause) => clause.terms.length > 2 && clause.weight > weight * LARGE_PART && clause.shareIn(passage) === 0,
    )
    const mayBeChance = statement.terms.length === 1 && weight < COMMON_BELOW
    return objection(statement, passage) ?? (support >= MOST && !lacksPart && !mayBeChance ? 'kept' : 'unclear')
  }

  const match = memoizeWeakly((block: SearchableText): Match => {
    const related = block.sharing(statement.terms).filter((sentence) => statement.isBare || !sentence.isBare)
    const ranked = rankSentences(related, (sentence) => supportIn([sentence]))
    const joiners = ranked.filter((sentence) => wordsIn(sentence).length >= SEVERAL_WORDS).slice(0, JOINERS_TRIED)
    const passages = ranked.slice(0, MAIN_SENTENCES_TRIED).map((main) => extend([main], joiners))
    return bestOf(
      passages.map((passage) => {
        const support = supportIn(passage)
        return { passage, support, fate: fateIn(passage, support) }
      }),
    )
  })
  return { sought: statement, least: partIsEnough ? LARGE_PART / 2 : LOST_BELOW, match }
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
