import { memoizeWeakly, sum } from '../../support/collections.js'
import { replacedTerms, reversals } from './conflicts.js'
import type { Fate } from './fate.js'
import type { Block } from './reading/block.js'
import type { Sentence } from './reading/sentences.js'
import { isFigure } from './reading/terms.js'
import { MOST, type Wording } from './reading/wording.js'
import { bestOf, type Match, rankSentences, type Search } from './search.js'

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
  /** The subject's terms, less the answer's own. */
  private readonly about: readonly string[]
  private readonly figures: readonly string[]

  constructor(private readonly sought: Sought) {
    const { answer, subject } = sought
    this.about = subject.terms.filter((term) => !answer.terms.includes(term))
    this.figures = answer.terms.filter(isFigure)
  }

  ceiling(text: Sentence | Block): number {
    return (this.sought.answer.shareIn([text]) + this.sought.subject.shareIn([text])) / 2
  }

  couldSay(text: Sentence | Block): boolean {
    const hasFigure = this.figures.length === 0 || this.figures.some((figure) => text.has.has(figure))
    return hasFigure && this.sought.answer.shareIn([text]) >= LOST_BELOW
  }

  readonly match = memoizeWeakly((block: Block): Match => {
    const { answer, subject, needsSubject } = this.sought
    const support = (sentence: Sentence): number => this.ceiling(sentence)
    const answering = [...block.sharing(answer.terms).keys()].filter((sentence) => this.couldSay(sentence))
    const onSubject = [...block.sharing(this.about).keys()].filter(({ isBare }) => !isBare)
    const spokenOf = subject.shareIn(onSubject) >= ON_SUBJECT ? 'close' : 'slight'
    const bearing = !needsSubject ? 'close' : onSubject.length === 0 ? 'none' : spokenOf
    const tried = [
      ...rankSentences(answering, support).slice(0, SENTENCES_TRIED),
      ...rankSentences(onSubject, support).slice(0, 1),
    ]
    return bestOf(tried.map((one) => ({ fate: this.fateIn(one, bearing), support: support(one), passage: [one] })))
  })

  private fateIn(sentence: Sentence, bearing: Bearing): Fate {
    const { answer, stale, needsSubject } = this.sought
    const has = (term: string): boolean => sentence.has.has(term)
    const isWhole = answer.terms.every(has)
    if (!this.couldSay(sentence) || (!isWhole && stale.some(({ terms }) => terms.every(has)))) return 'lost'

    const weigh = (term: string): number => (SMALL_NUMBER.shape.test(term) ? SMALL_NUMBER.weight : answer.rarity(term))
    const found = sum(answer.terms.filter(has).map(weigh))
    if (sentence.isBare) return isWhole && found >= ENOUGH / 2 && bearing !== 'none' ? 'unclear' : 'lost'

    const tie = answer.weigh(this.about.filter(has))
    const isTied = tie >= LEAST_TIE || !needsSubject
    if (bearing !== 'close' && found < UNMISTAKABLE) return isWhole && isTied ? 'unclear' : 'lost'
    if (found + tie < ENOUGH || !isTied) return (isWhole || isTied) && found + tie >= ENOUGH / 2 ? 'unclear' : 'lost'

    const isMostOfProse = !answer.isBare && answer.shareIn([sentence]) >= MOST && this.figures.every(has)
    return this.objection(sentence) ?? (isWhole || isMostOfProse ? 'kept' : 'unclear')
  }

  /** The fate where the sentence has the answer's words, and may yet say something else than the evidence. */
  private objection(sentence: Sentence): Fate | undefined {
    const { answer, source } = this.sought
    const reversed = reversals(source, [sentence]).filter(({ terms }) =>
      terms.some((one) => answer.terms.includes(one)),
    )
    if (reversed.some(({ liftsBan, isPlain }) => liftsBan && isPlain)) return 'lost'
    const isDisplaced = replacedTerms(source, [sentence]).some((term) => this.figures.includes(term))
    return reversed.length > 0 || isDisplaced ? 'unclear' : undefined
  }
}
