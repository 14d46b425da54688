import type { TurnMessage } from '../../turns/turn.js'
import { type Found, LONGEST_DETAIL, type Reading, type Revision, type Said } from '../detail.js'
import { type Passage, passagesOf, type Sentence, shorten, textOf } from '../wording/passages.js'
import { pointsBack, ruleWeight } from '../wording/rules.js'
import { HOUSEKEEPING, LEANS_BACK, SPECIFIC, wordCount } from '../wording/substance.js'
import { splitAtDocument, typedText } from '../wording/typed-text.js'
import { USER } from '../wording/user-cues.js'
import { type Decay, fromPassages } from './from-agent.js'

const NOTHING: Reading = { kind: 'fact', weight: 0 }
const UNANSWERED_WEIGHT = 0.65
/** Fewer content words than this say nothing by themselves. */
const FEWEST_WORDS = 3
/** An errand with this many says how or why as well. */
const WORDS_OF_A_BRIEF = 5
/** A message with more passages than this is a brief or a quotation, of which each inner part counts for less. */
const PASSAGES_TYPED = 4
const BRIEF_SHARE = 0.7
/** A message this long in which nobody speaks as "I" or "we" was most likely copied, as a review is. */
const LONGEST_IMPERSONAL = 350
const PERSONAL = /\b(?:I|we|you|me|my|our|us|let['’]?s|please)\b|\P{ASCII}{4}/iu
/** The last step of a plan matters as much as the first. */
const IN_A_PLAN: Decay = { perPlace: 1, perRank: 0.95 }
/** A ban or a duty in a plan binds that work alone, and a summary that lists the steps is apt to drop it. */
const LIMIT_WEIGHT = 0.4
/** A heading or an introduction over a list of standing instructions. */
const OVER_RULES = /^(?:\S+ ){0,4}(?:rules|constraints|conventions|guidelines|preferences)(?: \S+){0,4}:?$/i

/** The details in what a person wrote. */
export function fromUser({ item, words }: Said): Found[] {
  const [own, document] = splitAtDocument(words)
  const typed = typedText(own)
  const passages = passagesOf(typed)
  const isCopied = typed.length > LONGEST_IMPERSONAL && !PERSONAL.test(typed)
  const found = passages.flatMap((passage, place) => {
    const isInside = passages.length > PASSAGES_TYPED && place > 0 && place < passages.length - 1
    return fromTyped(passage, item, isCopied || isInside ? BRIEF_SHARE : 1)
  })
  return document ? [...found.map((one) => withTitle(one, document)), ...fromDocument(document, item)] : found
}

/** "Implement the following plan:" says nothing without the plan's title. */
function withTitle(found: Found, document: string): Found {
  if (!found.text.endsWith(':')) return found
  const title = shorten(/^#+ (.*)/.exec(document)?.[1]?.trim() ?? '', LONGEST_DETAIL / 4)
  const text = `${found.text} ${title}`
  return text.length <= LONGEST_DETAIL && wordCount(title) > 1 ? { ...found, text, point: title } : found
}

/** A plan or a specification reads like the agent's own prose, and often is. Most of its orders are steps. */
export function fromDocument(document: string, item: Found['item']): Found[] {
  const found: Found[] = []
  const rest = passagesOf(document).map(({ lead, sentences }) => ({
    lead,
    sentences: sentences.filter(({ text, isQuoted }) => {
      const weight = isQuoted ? 0 : ruleWeight(text.replace(/\(.*/, ''))
      const isRule = weight === 1 || (!isQuoted && isListedRule(text, lead))
      const isLimit = !isRule && !isQuoted && wordCount(text) >= FEWEST_WORDS && USER.limit.test(text)
      if (isRule) found.push(asRule(text, item, BRIEF_SHARE))
      if (isLimit) found.push({ kind: 'decision', text, point: text, item, weight: LIMIT_WEIGHT })
      return !isRule && !isLimit
    }),
  }))
  // What a plan says will be done is decided, and not done.
  for (const one of fromPassages(rest, item, IN_A_PLAN))
    found.push({ ...one, kind: one.kind === 'fact' ? 'fact' : 'decision', revision: undefined })
  return found
}

/** Each rule is a detail of its own, since a summary may keep one and drop the next. The rest of a passage is one. */
function fromTyped({ lead, sentences }: Passage, item: TurnMessage, share: number): Found[] {
  const found: Found[] = []
  const rest: Sentence[] = []
  let introduction = lead
  for (const [place, sentence] of sentences.entries()) {
    const { text } = sentence
    const isIntroduction = text.endsWith(':') && place < sentences.length - 1
    const weight = Math.max(ruleWeight(text, place > 0), isListedRule(text, introduction) ? 0.9 : 0)
    if (isIntroduction) introduction = text
    if (isIntroduction && isOverRules(text)) continue
    if (weight === 0 || isIntroduction) rest.push(sentence)
    else found.push(asRule(text, item, weight * Math.sqrt(share), sentences[place - 1]?.text))
  }
  return [...found, ...fromRemarks({ lead, sentences: rest }, item, share)]
}

function fromRemarks(passage: Passage, item: TurnMessage, share: number): Found[] {
  const text = textOf(passage)
  const remarks = passage.sentences.map((sentence) => sentence.text)
  const words = wordCount(text)
  const [best] = remarks
    .map((point) => ({ point, ...read(point, words >= WORDS_OF_A_BRIEF) }))
    .sort((a, b) => b.weight - a.weight || b.point.length - a.point.length)
  if (!best) return []

  const asks = [USER.request, USER.question, USER.errand].some((cue) => remarks.some((one) => cue.test(one)))
  const isOpen =
    asks && best.kind !== 'instruction' && (words >= WORDS_OF_A_BRIEF || best.weight > 0 || !USER.nudge.test(text))
  const urgency = UNANSWERED_WEIGHT * share * Math.min(1, 0.4 + 0.1 * words)
  const whileOpen: Reading | undefined = isOpen ? { kind: 'open-task', weight: urgency } : undefined
  const revision = remarks.map(revisionIn).find(Boolean)
  return [{ ...best, text, item, weight: best.weight * share, whileOpen, revision }]
}

function isOverRules(introduction: string): boolean {
  return OVER_RULES.test(introduction) || /\b(?:from now on|going forward|keep in mind):$/i.test(introduction)
}

function isListedRule(text: string, introduction: string): boolean {
  return isOverRules(introduction) && wordCount(text) >= 2 && !USER.question.test(text) && !text.endsWith(':')
}

function asRule(rule: string, item: Found['item'], weight: number, before?: string): Found {
  const joined = before && pointsBack(rule) ? `${before} ${rule}` : rule
  const text = joined.length <= LONGEST_DETAIL ? joined : rule
  const revision: Revision | undefined = USER.change.test(rule) ? { words: rule, by: 'release' } : undefined
  return { kind: 'instruction', text, point: text, item, weight, revision }
}

function revisionIn(words: string): Revision | undefined {
  if (USER.question.test(words)) return undefined
  const by = (['release', 'permission', 'change'] as const).find((cue) => USER[cue].test(words))
  return by && { words, by }
}

function read(text: string, isBrief: boolean): Reading {
  const words = wordCount(text)
  if (USER.reproach.test(text) && words >= 2) return { kind: 'instruction', weight: 0.6 }
  // However few their words, these say how the work is to be done.
  if (USER.shout.test(text) || USER.takeover.test(text)) return { kind: 'decision', weight: 0.5 }
  const isSpecific = SPECIFIC.test(text)
  const isErrand = USER.errand.test(text) || (USER.laterErrand.test(text) && !USER.request.test(text))
  if (isErrand && !USER.postponement.test(text)) {
    if (isBrief) return { kind: 'decision', weight: USER.demand.test(text) || USER.proviso.test(text) ? 0.3 : 0.24 }
    return words >= FEWEST_WORDS && !USER.nudge.test(text) ? { kind: 'decision', weight: 0.18 } : NOTHING
  }
  const { kind, weight } = readWording(text, isSpecific)
  if (words < (isSpecific || weight >= 0.6 ? 2 : FEWEST_WORDS)) return NOTHING
  const said = 0.64 + 0.04 * Math.min(words, 7) + (isSpecific ? 0.08 : 0)
  const isPassing = HOUSEKEEPING.test(text) || text.endsWith(':')
  return { kind, weight: weight * said * (isPassing ? 0.7 : 1) * (LEANS_BACK.test(text) ? 0.9 : 1) }
}

/** People steer by asking: "panics are not great either, any other option?" Only a plain, short question is spent once answered. */
function readQuestion(text: string, isSpecific: boolean): Reading {
  if ([USER.choice, USER.proviso, USER.supposal].some((cue) => cue.test(text)))
    return { kind: 'decision', weight: 0.32 }
  if (!USER.inquiry.test(text)) return { kind: 'fact', weight: 0.28 }
  return isSpecific || wordCount(text) >= WORDS_OF_A_BRIEF ? { kind: 'fact', weight: 0.18 } : NOTHING
}

function readWording(text: string, isSpecific: boolean): Reading {
  const isRequest = USER.request.test(text)
  if (USER.question.test(text) && !isRequest) return readQuestion(text, isSpecific)
  if (USER.dismissal.test(text)) return { kind: 'rejected', weight: 0.66 }
  if (USER.postponement.test(text)) return { kind: 'open-task', weight: 0.62 }
  if (USER.demand.test(text) || USER.choice.test(text)) return { kind: 'decision', weight: 0.66 }
  if (USER.proviso.test(text)) return { kind: 'decision', weight: 0.52 }
  if (USER.objection.test(text)) return { kind: isRequest ? 'decision' : 'fact', weight: 0.56 }
  // Once it is carried out, a request for a change is a decision about the work, and no standing instruction.
  if (isRequest || USER.supposal.test(text)) return { kind: 'decision', weight: 0.44 }
  if (USER.chatter.test(text)) return { kind: 'fact', weight: 0.16 }
  return { kind: 'fact', weight: USER.trouble.test(text) ? 0.3 : isSpecific ? 0.46 : 0.36 }
}
