import { memoizeWeakly, sum } from '../../support/collections.js'
import { normalise } from '../../text/normalise.js'
import { droppedDenials, liftedBans, outdatedTerms, replacedTerms, reversals } from './conflicts.js'
import type { Fate } from './fate.js'
import { bestOf, type Match, rankSentences, type Search } from './search.js'
import type { ContextIndex, SearchableText } from './searchable-text.js'
import type { Sentence } from './sentences.js'
import { isFigure, LINE_NUMBER, termsOf } from './terms.js'
import { MOST, type Wording } from './wording.js'

/** A sentence with less than this share of an answer's weight does not give it. */
const LOST_BELOW = 0.45
/** A block with less than this share of the subject's weight is about something else. */
const ON_SUBJECT = 0.4

// These are weights, in which 1 is a word that a single message has.
/** What answer and subject need between them in one sentence. Half of it leaves a doubt. */
const ENOUGH = 1
/** The least of it that has to come from the subject. */
const LEAST_TIE = 0.2
/** An answer this rare does not turn up by chance. */
const UNMISTAKABLE = 1.5
/** Line numbers, counts and dates are everywhere, however rare one was in the conversation. */
const SMALL_NUMBER = { shape: /^\d{1,3}$/, weight: 0.3 }

const FOLDERS = /.*[/\\](?=[^/\\]+\.\w+$)/

const SENTENCES_TRIED = 8

export interface Sought {
  /** One spelling. */
  answer: Wording
  /** The question, the cues and `source`. */
  subject: Wording
  /** The sentence of the evidence that gives the answer. */
  source: Wording
  stale: readonly Wording[]
  /** False for a value that the agent went on to use, which serves under any subject. */
  needsSubject: boolean
}

/** How far a block is about the subject: not at all, in passing, or at length. */
type Bearing = 'none' | 'slight' | 'close'

/** Looks for an answer in a sentence about its subject. */
export class AnswerSearch implements Search {
  readonly leastToKeep = MOST / 2
  /** The subject's terms, less the answer's own. */
  private readonly about: readonly string[]
  private readonly figures: readonly string[]
  /** Of a name, the terms without which it is another name: all but those of a file's folders. */
  private readonly essential: readonly string[]
  /** A route or a command is not its words in any order. This is it normalised, and empty for any other answer. */
  private readonly phrase: string

  constructor(private readonly sought: Sought) {
    const { answer, subject } = sought
    this.about = subject.terms.filter((term) => !answer.has.has(term))
    this.figures = answer.terms.filter(isFigure)
    const [{ text = '' } = {}] = answer.sentences
    const name = /\s/.test(text) ? text : text.replace(FOLDERS, '')
    const isName = !sought.needsSubject || (answer.isBare && !/\s/.test(text))
    this.essential = isName ? termsOf(name) : []
    this.phrase = isName && /[/\s]/.test(name) ? normalise(name) : ''
  }

  ceilings(context: ContextIndex): number[] {
    const ofSubject = context.shares(this.sought.subject)
    return context.shares(this.sought.answer).map((share, place) => (share + (ofSubject[place] ?? 0)) / 2)
  }

  couldSay(context: ContextIndex): boolean[] {
    const [figures, essential] = [context.counts(this.figures), context.counts(this.essential)]
    return context
      .shares(this.sought.answer)
      .map((share, place) => this.isEnough(share, figures[place] ?? 0, essential[place] ?? 0))
  }

  private couldGive(sentence: Sentence): boolean {
    const countOf = (terms: readonly string[]): number => terms.filter((term) => sentence.has.has(term)).length
    return this.isEnough(this.sought.answer.shareIn([sentence]), countOf(this.figures), countOf(this.essential))
  }

  /** Whether a text with this share of the answer, and so many of its figures and essential terms, could give it. */
  private isEnough(share: number, figures: number, essential: number): boolean {
    return share >= LOST_BELOW && (figures > 0 || this.figures.length === 0) && essential === this.essential.length
  }

  readonly match = memoizeWeakly((block: SearchableText): Match => {
    const { answer, subject, needsSubject } = this.sought
    const support = (sentence: Sentence): number => (answer.shareIn([sentence]) + subject.shareIn([sentence])) / 2
    const answering = [...block.sharing(answer.terms).keys()].filter((sentence) => this.couldGive(sentence))
    const onSubject = [...block.sharing(this.about).keys()].filter(({ isBare }) => !isBare)
    const spokenOf = subject.shareIn(onSubject) >= ON_SUBJECT ? 'close' : 'slight'
    const bearing = !needsSubject ? 'close' : onSubject.length === 0 ? 'none' : spokenOf
    const [closest] = rankSentences(onSubject, (sentence) => this.tieOf(sentence))
    const tried = [...rankSentences(answering, support).slice(0, SENTENCES_TRIED), ...(closest ? [closest] : [])]
    // "The vault code is 12" outweighs "the locker code is 34", where 34 is sought for the vault.
    const rivalTie = needsSubject && closest && this.isDisplacedIn(closest) ? this.tieOf(closest) : 0
    return bestOf(
      tried.map((one) => {
        const fate = this.fateIn(one, bearing)
        return {
          fate: fate === 'kept' && this.tieOf(one) < rivalTie ? 'unclear' : fate,
          support: support(one),
          passage: [one],
        }
      }),
    )
  })

  /** The weight of the subject's terms in the sentence. */
  private tieOf({ has }: Sentence): number {
    return this.about.reduce((tie, term) => (has.has(term) ? tie + this.sought.subject.rarity(term) : tie), 0)
  }

  private isDisplacedIn(sentence: Sentence): boolean {
    return (
      this.figures.length > 0 &&
      replacedTerms(this.sought.source, [sentence]).some((term) => this.figures.includes(term))
    )
  }

  private fateIn(sentence: Sentence, bearing: Bearing): Fate {
    const { answer, stale, needsSubject } = this.sought
    const has = (term: string): boolean => sentence.has.has(term)
    const isWhole = answer.terms.every(has)
    if (!this.couldGive(sentence) || (!isWhole && stale.some(({ terms }) => terms.every(has)))) return 'lost'

    if (this.phrase && !normalise(sentence.text).includes(this.phrase)) return 'lost'

    const weigh = (term: string): number => (SMALL_NUMBER.shape.test(term) ? SMALL_NUMBER.weight : answer.rarity(term))
    const found = sum(answer.terms.filter(has).map(weigh))
    if (sentence.isBare) return isWhole && found >= ENOUGH / 2 && bearing !== 'none' ? 'unclear' : 'lost'

    if (!needsSubject) return isWhole ? 'kept' : 'unclear'

    const tie = this.tieOf(sentence)
    const isTied = tie >= LEAST_TIE
    const isChance = bearing !== 'close' && found < UNMISTAKABLE
    if (isChance ? !(isWhole && isTied) : !(isWhole || isTied) || found + tie < ENOUGH / 2) return 'lost'

    const isMostOfProse = !answer.isBare && answer.shareIn([sentence]) >= MOST && this.figures.every(has)
    const isSure = !isChance && isTied && found + tie >= ENOUGH && (isWhole || isMostOfProse)
    return this.objection(sentence) ?? (isSure ? 'kept' : 'unclear')
  }

  /** The fate where the sentence has the answer's words, and may yet say something else than the evidence. */
  private objection(sentence: Sentence): Fate | undefined {
    const { answer, source } = this.sought
    const touchesAnswer = (terms: readonly string[]): boolean => terms.some((term) => answer.has.has(term))
    const hasLostItsNot = droppedDenials(answer, [sentence]).some(({ isPlain }) => isPlain)
    if (hasLostItsNot || liftedBans(source, [sentence]).some(touchesAnswer)) return 'lost'
    const isReversed = reversals(source, [sentence]).some(({ terms }) => touchesAnswer(terms))
    const isOutdated = answer.shareIn([{ has: new Set(outdatedTerms(source, [sentence])) }]) >= MOST
    // A file that uses a name does not say what the conversation said of it.
    const said = source.terms.filter((term) => !answer.has.has(term))
    const isMereUse =
      LINE_NUMBER.test(sentence.text) &&
      source.weigh(said.filter((term) => sentence.has.has(term))) < source.weigh(said) * MOST
    return isReversed || isOutdated || isMereUse || this.isDisplacedIn(sentence) ? 'unclear' : undefined
  }
}
