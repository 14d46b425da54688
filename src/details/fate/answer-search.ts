import { largest, memoizeWeakly, sum } from '../../support/collections.js'
import { normalise } from '../../text/normalise.js'
import { droppedDenials, liftedBans, outdatedTerms, replacedTerms, reversals } from './conflicts.js'
import type { Fate } from './fate.js'
import { bestOf, type Match, rankSentences } from './match.js'
import type { Search, SearchableText } from './searchable-text.js'
import type { Sentence } from './sentences.js'
import { isFigure, LINE_NUMBER, termsOf } from './terms.js'
import { heldTogether, MOST, NEARLY_ALL, type Wording } from './wording.js'

/** A sentence with less than this share of an answer's weight does not give it. */
const LOST_BELOW = 0.45
/** An answer is beside the words that stand within so many terms of it. */
const BESIDE = 8

// These are weights, in which 1 is a word that a single message has.
/** A value that stands word for word is no chance match if it is this rare, or has a cue beside it. */
const RARE = 0.6
/** How much of its subject has to stand beside such a value, beside any other answer, and beside a list of names. */
const TIE = { exact: 0.2, other: 0.4, list: 1 }
/** What any other answer and its subject need between them. */
const ENOUGH = 1.5
/** With less than this share of the tie that it needs, a match is chance. */
const IN_DOUBT_FROM = 0.3
/** Line numbers, counts and dates are everywhere, however rare one was in the conversation. */
const SMALL_NUMBER = { shape: /^\d{1,3}$/, weight: 0.3 }

const FOLDERS = /.*[/\\](?=[^/\\]+\.\w+$)/
/** Names and figures under a label are a terse note, and no bare list. */
const LABELLED = /: |：/
const SENTENCES_TRIED = 8

interface Sought {
  /** One spelling. */
  answer: Wording
  /** The question, the cues and `source`. */
  subject: Wording
  /** The same, with the sentences on either side of `source`. Only an exact value can be tied so loosely. */
  setting: Wording
  /** The sentence of the evidence that gives the answer. */
  source: Wording
  cues: readonly Wording[]
  stale: readonly Wording[]
  /** False for a value that the agent went on to use, which serves under any subject. */
  needsSubject: boolean
}

/** Looks for an answer beside its subject. */
export function answerSearch({ answer, subject, setting, source, cues, stale, needsSubject }: Sought): Search {
  const about = subject.terms.filter((term) => !answer.has.has(term))
  const figures = answer.terms.filter(isFigure)
  const [{ text = '' } = {}] = answer.sentences
  const name = /\s/.test(text) ? text : text.replace(FOLDERS, '')
  const isName = !needsSubject || (answer.isBare && !/\s/.test(text))
  // Without any of its terms, but those of a file's folders, a name is another name.
  const essential = isName ? termsOf(name) : []
  // A route or a command is not its words in any order.
  const phrase = isName && /[/\s]/.test(name) ? normalise(name) : ''

  const tieOf = (near: ReadonlySet<string>, to = subject): number =>
    to.weigh(to.terms.filter((term) => near.has(term) && !answer.has.has(term)))
  const isDisplacedIn = (sentence: Sentence): boolean =>
    figures.length > 0 && replacedTerms(source, [sentence]).some((term) => figures.includes(term))

  function fateIn(sentence: Sentence, block: SearchableText): Fate {
    const held = heldTogether(answer, sentence)
    const has = (term: string): boolean => held.has.has(term)
    const [share, isWhole] = [answer.shareIn([held]), answer.terms.every(has)]
    if (share < LOST_BELOW || !essential.every(has) || (figures.length > 0 && !figures.some(has))) return 'lost'
    if (!isWhole && stale.some(({ terms }) => terms.every((term) => sentence.has.has(term)))) return 'lost'
    if (phrase && !normalise(sentence.text).includes(phrase)) return 'lost'
    if (!needsSubject) return isWhole && !sentence.isBare ? 'kept' : 'unclear'

    const weigh = (term: string): number => (SMALL_NUMBER.shape.test(term) ? SMALL_NUMBER.weight : answer.rarity(term))
    const found = sum(answer.terms.filter(has).map(weigh))
    const windows = sentence.terms.flatMap((term, at) => (has(term) ? new Set(block.around(sentence, at, BESIDE)) : []))
    const isCued = windows.some((near) => cues.some(({ terms }) => terms.every((term) => near.has(term))))
    const isExact = isWhole && (found >= RARE || isCued) && normalise(sentence.text).includes(normalise(text))
    const tie = largest(windows.map((near) => tieOf(near, isExact ? setting : subject)))
    const isList = sentence.isBare && !(LABELLED.test(sentence.text) && tie >= TIE.list)
    if (isList) return isExact && tie >= TIE.exact ? 'unclear' : 'lost'
    // Part of an answer needs twice as much of its subject as the whole does.
    const needed = isExact ? TIE.exact : Math.max(TIE.other, ENOUGH - found) * (isWhole ? 1 : 2)
    if (!isExact && tie < needed * IN_DOUBT_FROM) return 'lost'
    const isGiven = isWhole || (!answer.isBare && share >= MOST && figures.every(has))
    return objection(sentence) ?? (isGiven && tie >= needed ? 'kept' : 'unclear')
  }

  /** The fate where the sentence has the answer's words, and may yet say something else than the evidence. */
  function objection(sentence: Sentence): Fate | undefined {
    const touchesAnswer = (terms: readonly string[]): boolean => terms.some((term) => answer.has.has(term))
    const hasLostItsNot = droppedDenials(answer, [sentence]).some(({ isPlain }) => isPlain)
    if (hasLostItsNot || liftedBans(source, [sentence]).some(touchesAnswer)) return 'lost'
    const isReversed = reversals(source, [sentence]).some(({ terms }) => touchesAnswer(terms))
    const isOutdated = answer.shareIn([{ has: new Set(outdatedTerms(source, [sentence])) }]) >= MOST
    // A file that uses a name does not say what the conversation said of it.
    const isMereUse = LINE_NUMBER.test(sentence.text) && source.shareIn([sentence]) < NEARLY_ALL
    return isReversed || isOutdated || isMereUse || isDisplacedIn(sentence) ? 'unclear' : undefined
  }

  const match = memoizeWeakly((block: SearchableText): Match => {
    const support = (sentence: Sentence): number => (answer.shareIn([sentence]) + subject.shareIn([sentence])) / 2
    const answering = block.sharing(answer.terms).filter((sentence) => answer.shareIn([sentence]) >= LOST_BELOW)
    const closest = rankSentences(
      block.sharing(about).filter(({ isBare }) => !isBare),
      ({ has }) => tieOf(has),
    ).slice(0, 1)
    // "The vault code is 12" outweighs "the locker code is 34", where 34 is sought for the vault.
    const rivalTie = closest[0] && needsSubject && isDisplacedIn(closest[0]) ? tieOf(closest[0].has) : 0
    return bestOf(
      [...rankSentences(answering, support).slice(0, SENTENCES_TRIED), ...closest].map((one) => {
        const fate = fateIn(one, block)
        return {
          fate: fate === 'kept' && tieOf(one.has) < rivalTie ? 'unclear' : fate,
          support: support(one),
          passage: [one],
        }
      }),
    )
  })
  return { sought: answer, least: LOST_BELOW, subject, match }
}
