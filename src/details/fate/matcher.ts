import { AnswerSearch } from './answer-search.js'
import type { AnswerClaim, Claim } from './fate.js'
import type { Block } from './reading/block.js'
import type { Rarity } from './reading/rarity.js'
import { type Sentence, sentencesOf } from './reading/sentences.js'
import { MOST, Wording } from './reading/wording.js'
import { bestOf, type Match, nearestMatch, rankSentences, searchBlocks } from './search.js'
import { StatementSearch } from './statement-search.js'

/** A claim, ready to be looked for in any context. */
export interface Matcher {
  match(blocks: readonly Block[]): Match
  /** What comes closest, where `match` found no passage. */
  nearest(blocks: readonly Block[]): Match
}

export function toMatcher(claim: Claim, rarity: Rarity): Matcher {
  if (!('statement' in claim)) return answerMatcher(claim, rarity)
  return statementMatcher(new Wording(sentencesOf(claim.statement), rarity))
}

const UNKNOWABLE: Match = { fate: 'unclear', support: 0 }

function statementMatcher(statement: Wording): Matcher {
  // "Yes, do that" has no word by which a paraphrase could be known.
  if (statement.terms.length === 0) return { match: () => UNKNOWABLE, nearest: () => UNKNOWABLE }
  const search = new StatementSearch(statement)
  return { match: (blocks) => searchBlocks(search, blocks), nearest: (blocks) => nearestMatch(search, blocks) }
}

/** It is not known which sentence of the evidence an answer was worked out from. */
const SENTENCES_OF_A_PREMISE = 3

function answerMatcher(claim: AnswerClaim, rarity: Rarity): Matcher {
  const toWording = (text: string): Wording => new Wording(sentencesOf(text), rarity)
  const toWordings = (texts: readonly string[] = []): Wording[] => texts.map(toWording).filter(({ weight }) => weight)
  const answers = toWordings(claim.answers)
  const stale = toWordings(claim.stale)
  const asked = toWording([claim.question, ...(claim.cues ?? [])].join('\n'))

  const answerIn = (sentence: Sentence): number => Math.max(0, ...answers.map((answer) => answer.shareIn([sentence])))
  const mostTelling = (sentences: readonly Sentence[], count = 1): Sentence[] =>
    rankSentences(sentences, (sentence) => answerIn(sentence) + asked.shareIn([sentence]) / 2).slice(0, count)
  const keySentences = claim.evidence.flatMap((text) => mostTelling(sentencesOf(linesWith(claim.answers, text))))
  const source = new Wording(mostTelling(keySentences), rarity)
  const subject = new Wording([...asked.sentences, ...source.sentences], rarity)
  const needsSubject = claim.question !== undefined
  const searches = answers.map((answer) => new AnswerSearch({ answer, subject, source, stale, needsSubject }))

  // An answer such as a date or a "yes" is worked out from the evidence, so a context may say the evidence instead.
  const isWorkedOut = keySentences.every((sentence) => answerIn(sentence) < MOST)
  const premiseOf = (text: string): Wording =>
    new Wording(mostTelling(sentencesOf(text), SENTENCES_OF_A_PREMISE), rarity)
  const premises = (isWorkedOut ? claim.evidence : []).map(
    (text) => new StatementSearch(premiseOf(text), { partIsEnough: false }),
  )

  return {
    match: (blocks) =>
      bestOf([
        ...searches.map((search) => searchBlocks(search, blocks)),
        allOf(premises.map((premise) => searchBlocks(premise, blocks))),
      ]),
    nearest: (blocks) => bestOf(searches.slice(0, 1).map((search) => nearestMatch(search, blocks))),
  }
}

/** Evidence can be a whole file, of which only the lines with an answer matter, if there are any. */
function linesWith(answers: readonly string[], text: string): string {
  const spellings = answers.map((answer) => answer.toLowerCase())
  const lines = text.split('\n').filter((line) => spellings.some((one) => line.toLowerCase().includes(one)))
  return lines.join('\n') || text
}

function allOf(matches: readonly Match[]): Match {
  const best = bestOf(matches)
  return matches.every(({ fate }) => fate === best.fate) ? best : { ...best, fate: 'unclear' }
}
