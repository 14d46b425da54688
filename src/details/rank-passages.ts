// Cuts a message into details, and weighs each by who speaks, where it stands in the message, and how much it says.
import { memoize } from '../support/collections.js'
import { type Detail, LONGEST_DETAIL } from './detail.js'
import { isInstruction, isLasting, isOverRules, takesBack } from './instructions.js'
import { AGENTS_KINDS, type Kinds, kindOf, PLANS_KINDS, USERS_KINDS } from './kinds.js'
import { type Passage, passagesOf, type Sentence, shorten, textOf } from './passages.js'
import { introducesPaste, splitAtDocument, typedText } from './typed-text.js'

/** A detail, before it is tied to the message that says it. */
type Ranked = Omit<Detail, 'item'>

interface Speaker {
  weight: number
  /** The share of its weight that a passage keeps for each one before it. */
  perPlace: number
  /** A sentence of this many characters has its full weight. */
  fullLength: number
  kinds: Kinds
}

const USER: Speaker = { weight: 0.6, perPlace: 0.93, fullLength: 60, kinds: USERS_KINDS }
/** A reply opens with its gist. */
const AGENT: Speaker = { weight: 0.5, perPlace: 0.85, fullLength: 80, kinds: AGENTS_KINDS }
/** The last step of a plan matters nearly as much as the first. */
const PLAN: Speaker = { weight: 0.4, perPlace: 0.96, fullLength: 80, kinds: PLANS_KINDS }
const INSTRUCTION_WEIGHT = 0.9
/** A shorter sentence says nothing by itself. */
const LEAST_LENGTH = 14
/** A character of these scripts says about as much as three letters. */
const DENSE = /[\u3040-\u9fff\uac00-\ud7af]/g
/** A name, path, link, figure or quotation: what cannot be guessed once it is forgotten. */
const SPECIFIC = /`[^`]+`|"[^"]{3,}"|\d|\w[/_.]\w|[a-z][A-Z]|\s--\w|「/
const VAGUE_SHARE = 0.75
const CAUSE = /\b(?:root cause|the (?:\w+ )?(?:issue|problem|bug|cause|reason|fix) (?:is|was)|because|turns out)\b/i
const CAUSE_FACTOR = 1.3
/** Work that is forgotten is done twice. */
const DONE_FACTOR = 1.25
/** What the agent is about to do shows in its next call. */
export const ANNOUNCEMENT = /^(?:(?:now|next|first|good|great|ok(?:ay)?)\W+)?(?:let me|let['’]s|I['’]ll|I need to)\b/i
/** The next edit outdates it. */
const STATE_OF_CHECKS = /^.{0,30}\b(?:tests?|checks?|lint\w*|build|CI)(?: \w+){0,2} (?:pass\w*|clean|green)\b.{0,35}$/i
/** "Never do that again" needs the sentence before it. */
const POINTS_BACK = /^(?:\S+ ){1,5}(?:that|this|it|them)(?: again)?(?:[,.!]|$)|^(?:これ|それ)は/i
/** How Claude Code hands over the answers to a question with choices. */
const FORM_ANSWER = /"([^"]+)"="([^"]+)"/g
/** The miner and each strategy meet the same texts in objects of their own, so results are remembered by text. */
const MOST_TEXTS_KEPT = 10_000

/** The details in what a person wrote, in its order. */
export const rankUsers = memoize((message: string): Ranked[] => {
  const choices = message.startsWith('"') ? [...message.matchAll(FORM_ANSWER)].map(toChoice) : []
  if (choices.length > 0) return choices
  const [own, document] = splitAtDocument(message)
  return [...passagesOf(typedText(own)).flatMap(rankTyped), ...passagesOf(document).flatMap(rankWritten)]
}, MOST_TEXTS_KEPT)

/** The details in one of the agent's messages. */
export const rankAgents = memoize((message: string): Ranked[] => {
  const isStatement = ({ text }: Sentence): boolean =>
    !/[?？]$/.test(text) && !ANNOUNCEMENT.test(text) && !STATE_OF_CHECKS.test(text)
  return passagesOf(message).flatMap(({ lead, sentences }, place) =>
    rank({ lead, sentences: sentences.filter(isStatement) }, place, AGENT),
  )
}, MOST_TEXTS_KEPT)

/** The details in a plan of the agent's. It sets no rule, even when the user has approved it. */
export function rankPlan(plan: string): Ranked[] {
  return passagesOf(plan).flatMap((passage, place) => rank(passage, place, PLAN))
}

/** Each rule is a detail of its own, since a summary may keep one and drop the next. */
function rankTyped({ lead, sentences }: Passage, place: number): Ranked[] {
  const found: Ranked[] = []
  const remarks: Sentence[] = []
  const endRemarks = (): void => void found.push(...rank({ lead, sentences: remarks.splice(0) }, place, USER))
  let introduction = lead
  for (const [at, sentence] of sentences.entries()) {
    const { text } = sentence
    const isIntroduction = text.endsWith(':') && at < sentences.length - 1
    if (isIntroduction) introduction = text
    const isListed = isOverRules(introduction)
    if (isIntroduction && isListed) continue
    if (isIntroduction || !(isListed || (isInstruction(text) && !introducesPaste(introduction)))) remarks.push(sentence)
    else {
      const before = POINTS_BACK.test(text) ? remarks.splice(-1) : []
      endRemarks()
      found.push(toInstruction(textOf({ lead: '', sentences: [...before, sentence] })))
    }
  }
  endRemarks()
  return found
}

/** Most orders in the user's plan or specification are steps, so only one that says that it lasts is a rule. */
function rankWritten({ lead, sentences }: Passage, place: number): Ranked[] {
  const rules = sentences.filter(
    ({ text, isQuoted }) => !isQuoted && (isOverRules(lead) || isLasting(text.replace(/\(.*/, ''))),
  )
  const steps = sentences.filter((one) => !rules.includes(one))
  return [...rules.map(({ text }) => toInstruction(text)), ...rank({ lead, sentences: steps }, place, PLAN)]
}

/** A passage weighs as much as the sentence of it that says most, which is its point. */
function rank(passage: Passage, place: number, speaker: Speaker): Ranked[] {
  const { sentences } = passage
  let [point, most] = ['', 0]
  for (const [at, { text, isQuoted }] of sentences.entries()) {
    const said = text.endsWith(':') ? textOf({ lead: '', sentences: sentences.slice(at, at + 2) }) : text
    const substance = isQuoted ? 0 : substanceOf(said, speaker)
    if (substance > most) [point, most] = [said, substance]
  }
  if (most === 0) return []
  const kind = kindOf(sentences, speaker.kinds)
  const weight = speaker.weight * speaker.perPlace ** place * most * (kind === 'done' ? DONE_FACTOR : 1)
  return [{ kind, text: textOf(passage), point, weight }]
}

function substanceOf(sentence: string, speaker: Speaker): number {
  const length = sentence.length + 2 * (sentence.match(DENSE)?.length ?? 0)
  if (length < LEAST_LENGTH && !(speaker === USER && takesBack(sentence))) return 0
  const fullness = Math.sqrt(Math.min(1, length / speaker.fullLength))
  return fullness * (SPECIFIC.test(sentence) ? 1 : VAGUE_SHARE) * (CAUSE.test(sentence) ? CAUSE_FACTOR : 1)
}

function toInstruction(text: string): Ranked {
  return { kind: 'instruction', text, point: text, weight: INSTRUCTION_WEIGHT }
}

function toChoice([, question = '', answer = '']: RegExpMatchArray): Ranked {
  const point = shorten(answer, LONGEST_DETAIL / 2)
  const text = `${shorten(question, LONGEST_DETAIL / 2 - 1)} ${point}`
  return { kind: 'decision', text, point, weight: USER.weight }
}
