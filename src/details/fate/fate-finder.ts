import { largest, memoizeWeakly } from '../../support/collections.js'
import { Corpus } from '../../text/corpus.js'
import { excerptAround } from '../../text/plain-text.js'
import { answerSearch } from './answer-search.js'
import type { AnswerClaim, Claim, FateFinding } from './fate.js'
import { bestOf, type Match, rankSentences } from './match.js'
import { denialsOf } from './negation.js'
import { ContextIndex } from './searchable-text.js'
import { type Sentence, sentencesOf } from './sentences.js'
import { statementSearch } from './statement-search.js'
import { MOST, type Rarity, rarityIn, Wording } from './wording.js'

/** A claim, ready to be looked for in any context. `anyway` asks what comes closest, where no passage was found. */
type Matcher = (context: ContextIndex, anyway?: boolean) => Match

type ReadSentences = (text: string) => Sentence[]

function statementMatcher(statement: Wording): Matcher {
  const search = statementSearch(statement)
  // "Yes, do that" has no word by which a paraphrase could be known.
  return (context, anyway) => (statement.weight ? context.search(search, anyway) : { fate: 'unclear', support: 0 })
}

/** It is not known which sentence of the evidence an answer was worked out from. */
const SENTENCES_OF_A_PREMISE = 3

function answerMatcher(claim: AnswerClaim, rarity: Rarity, read: ReadSentences): Matcher {
  const toWording = (text: string): Wording => new Wording(read(text), rarity)
  const toWordings = (texts: readonly string[] = []): Wording[] => texts.map(toWording).filter(({ weight }) => weight)
  const answers = toWordings(claim.answers)
  const [stale, cues] = [toWordings(claim.stale), toWordings(claim.cues)]
  const asked = toWording([claim.question, ...(claim.cues ?? [])].join('\n'))

  const answerIn = (sentence: Sentence): number =>
    Math.max(0, largest(answers.map((answer) => answer.shareIn([sentence]))))
  const mostTelling = (sentences: readonly Sentence[], count = 1): Sentence[] =>
    rankSentences(sentences, (sentence) => answerIn(sentence) + asked.shareIn([sentence]) / 2).slice(0, count)
  const lines = claim.evidence.map((text) => read(linesWith(claim.answers, text)))
  const keySentences = lines.flatMap((sentences) => mostTelling(sentences))
  const source = new Wording(mostTelling(keySentences), rarity)
  // A question may share no word with its evidence, whose own words for the subject are then what a summary has.
  const beside = lines.flatMap((own) =>
    own.filter((_, at) => keySentences.some((key) => own.slice(Math.max(0, at - 1), at + 2).includes(key))),
  )
  const subject = new Wording([...asked.sentences, ...source.sentences], rarity)
  const setting = new Wording([...asked.sentences, ...beside], rarity)
  const needsSubject = claim.question !== undefined
  const searches = answers.map((answer) =>
    answerSearch({ answer, subject, setting, source, cues, stale, needsSubject }),
  )

  // An answer such as a date or a "yes" is worked out from the evidence, so a context may say the evidence instead.
  const isWorkedOut = keySentences.every((sentence) => answerIn(sentence) < MOST)
  const premiseOf = (text: string): Wording => new Wording(mostTelling(read(text), SENTENCES_OF_A_PREMISE), rarity)
  const premises = (isWorkedOut ? claim.evidence : []).map((text) =>
    statementSearch(premiseOf(text), { partIsEnough: false }),
  )

  return (context, anyway) =>
    bestOf([
      ...searches.map((search) => context.search(search, anyway)),
      allOf(premises.map((premise) => context.search(premise))),
    ])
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

const PASSAGE_LENGTH = 300

/** The claim's own words, if the context has them all word for word. */
function findVerbatim(claim: Claim, blocks: readonly string[]): string | undefined {
  const isThere = (text: string): boolean => blocks.some((block) => standsIn(block, text.trim()))
  if ('statement' in claim) return isThere(claim.statement) ? claim.statement : undefined
  const { evidence, answers } = claim
  if (evidence.length === 0 || !evidence.every(isThere)) return undefined
  return excerptAround(evidence.join('\n'), PASSAGE_LENGTH, answers)
}

/** How far back a "not" is looked for. */
const LEAD_IN = 24
const RUNS_ON = /^(?:\w\w|\d[.,]\d)/

/** "port 654" does not stand in "port 6543", nor "push to main" in "never push to main". */
function standsIn(block: string, text: string): boolean {
  if (!text || text.length > block.length) return false
  for (let at = block.indexOf(text); at >= 0; at = block.indexOf(text, at + 1)) {
    const end = at + text.length
    if (RUNS_ON.test(block.slice(end - 1, end + 2)) || (at > 0 && RUNS_ON.test(block.slice(at - 1, at + 2)))) continue
    const leadIn = block
      .slice(Math.max(0, at - LEAD_IN), at)
      .split(/[\n.!?]/)
      .at(-1)
    if (!denialsOf(`${leadIn}…`).some((denial) => denial.text.endsWith('…'))) return true
  }
  return false
}

/** `fateOnly` saves the search for the closest passage of a claim that is lost. */
export type FindFate = (claim: Claim, blocks: readonly string[], options?: { fateOnly?: boolean }) => FateFinding

/**
 * Make one for each session. `history` has the text of each message, without tool output, and tells which words are
 * rare. Work on a block and on a claim is remembered, so pass the same claim object for every context.
 */
export function fateFinder(history: readonly string[], corpus = new Corpus()): FindFate {
  let rarity: Rarity | undefined
  const sentences = new Map<string, Sentence>()
  const read: ReadSentences = (text) => sentencesOf(text, sentences)
  const index = new ContextIndex(corpus, read)
  const matcherOf = memoizeWeakly((claim: Claim) => {
    rarity ??= rarityIn(history)
    return 'statement' in claim
      ? statementMatcher(new Wording(read(claim.statement), rarity))
      : answerMatcher(claim, rarity, read)
  })
  return (claim, texts, { fateOnly } = {}) => {
    const verbatim = findVerbatim(claim, texts)
    if (verbatim !== undefined) return { fate: 'kept', passage: verbatim }
    const [matcher, context] = [matcherOf(claim), index.open(texts)]
    const found = matcher(context)
    const { passage } = found.passage || fateOnly ? found : matcher(context, true)
    return { fate: found.fate, passage: passage?.map(({ text }) => text).join(' … ') }
  }
}
