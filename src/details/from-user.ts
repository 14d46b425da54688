import { contentWords } from '../text/content-words.js'
import type { TurnMessage } from '../turns/turn.js'
import { SPECIFIC, USER } from './cues.js'
import { type Found, LONGEST_DETAIL, type Reading } from './detail.js'
import { fromPassages } from './from-agent.js'
import { type Passage, passagesOf, type Sentence, textOf } from './passages.js'
import { typedText } from './typed-text.js'

const HEADING = /^#{1,3} \S/m
/** "Never do that again" needs the sentence before it. */
const POINTS_BACK = /^(?:\S+ ){1,5}(?:that|this|it|them|those)(?: again| anywhere| ever)?(?:[,.!]|$)|^(?:これ|それ)は/i
const NOTHING: Reading = { kind: 'fact', weight: 0 }
const UNANSWERED_WEIGHT = 0.65
/** Fewer content words than this say nothing by themselves. */
const FEWEST_WORDS = 3
/** An errand with this many says how or why as well. */
const WORDS_OF_A_BRIEF = 5
/** A prohibition inside a sentence of more words than this is one step of a task. */
const WORDS_OF_A_RULE = 16
/** A message with more passages than this is a brief or a quotation, of which each inner part counts for less. */
const PASSAGES_TYPED = 4
const BRIEF_SHARE = 0.7

/** The details in what a person wrote. */
export function fromUser(item: TurnMessage): Found[] {
  if (HEADING.test(item.content)) return fromDocument(item)
  const passages = passagesOf(typedText(item.content))
  return passages.flatMap((passage, place) => {
    const isInside = passages.length > PASSAGES_TYPED && place > 0 && place < passages.length - 1
    return fromTyped(passage, item, isInside ? BRIEF_SHARE : 1)
  })
}

/** A plan or a specification reads like the agent's own prose, and often is. */
function fromDocument(item: TurnMessage): Found[] {
  const passages = passagesOf(item.content)
  const isOwnRule = ({ text, isQuoted }: Sentence) => !isQuoted && isRule(text.replace(/\(.*/, ''))
  const rules = passages.flatMap(({ sentences }) => sentences.filter(isOwnRule))
  const rest = passages.map(({ lead, sentences }) => ({
    lead,
    sentences: sentences.filter((one) => !rules.includes(one)),
  }))
  return [
    ...rules.map((rule) => asRule(rule, item, BRIEF_SHARE)),
    // What a plan says will be done is decided, and not done.
    ...fromPassages(rest, item).map((found): Found => (found.kind === 'fact' ? found : { ...found, kind: 'decision' })),
  ]
}

/** Each rule is a detail of its own, since a summary may keep one and drop the next. The rest of a passage is one. */
function fromTyped({ lead, sentences }: Passage, item: TurnMessage, share: number): Found[] {
  const rules = sentences.filter(({ text }, place) => isRule(text, place > 0))
  const found = rules.map((rule) => asRule(rule, item, share, sentences[sentences.indexOf(rule) - 1]))
  const rest = sentences.filter((sentence) => !rules.includes(sentence))
  const text = textOf({ lead, sentences: rest })
  const isBrief = wordCount(text) >= WORDS_OF_A_BRIEF
  const [best] = rest
    .map(({ text: point }) => ({ point, ...read(point, isBrief) }))
    .sort((a, b) => b.weight - a.weight || b.point.length - a.point.length)
  if (!best) return found

  const asks = [USER.request, USER.question, USER.errand].some((cue) => rest.some((one) => cue.test(one.text)))
  const isOpen = asks && best.kind !== 'instruction' && (isBrief || best.weight > 0)
  const whileOpen: Reading | undefined = isOpen ? { kind: 'open-task', weight: UNANSWERED_WEIGHT * share } : undefined
  const revision = rest.find(
    (one) => USER.revision.test(one.text) && !USER.question.test(one.text) && wordCount(one.text) > 1,
  )
  return [...found, { ...best, text, item, weight: best.weight * share, whileOpen, revision: revision?.text }]
}

function isRule(text: string, mayPointBack = false): boolean {
  const cue = USER.rule.exec(text) ?? USER.prohibition.exec(text)
  if (!cue || USER.question.test(text) || USER.hearsay.test(text)) return false
  if (wordCount(text) < 2 && !(mayPointBack && POINTS_BACK.test(text))) return false
  // In "I looked and never found it", the second clause is no order.
  if (/^(?:and|but|,)/.test(cue[0]) && USER.story.test(text) && !/\b(?:please|so|rule)\b/i.test(text)) return false
  if (USER.rule.test(text)) return true
  return !USER.forNow.test(text) && (cue.index === 0 || wordCount(text) <= WORDS_OF_A_RULE)
}

function asRule({ text: point }: Sentence, item: TurnMessage, share: number, before?: Sentence): Found {
  const joined = before && POINTS_BACK.test(point) ? `${before.text} ${point}` : point
  const text = joined.length <= LONGEST_DETAIL ? joined : point
  const weight = share * (USER.rule.test(point) ? 1 : 0.85)
  return {
    kind: 'instruction',
    text,
    point: text,
    item,
    weight,
    revision: USER.revision.test(point) ? point : undefined,
  }
}

function read(text: string, isBrief: boolean): Reading {
  const words = wordCount(text)
  if (USER.reproach.test(text) && words >= 2) return { kind: 'instruction', weight: 0.7 }
  const isSpecific = SPECIFIC.test(text)
  const isErrand = USER.errand.test(text) || (USER.laterErrand.test(text) && !USER.request.test(text))
  if (isErrand) return isBrief ? { kind: 'decision', weight: USER.demand.test(text) ? 0.3 : 0.18 } : NOTHING
  if (words < (isSpecific ? 2 : FEWEST_WORDS)) return NOTHING
  const { kind, weight } = readWording(text)
  return { kind, weight: weight * (0.44 + 0.06 * Math.min(words, 8) + (isSpecific ? 0.08 : 0)) }
}

function readWording(text: string): Reading {
  const isRequest = USER.request.test(text)
  if (USER.question.test(text) && !isRequest)
    return USER.choice.test(text) || USER.supposal.test(text) ? { kind: 'decision', weight: 0.25 } : NOTHING
  if (USER.dismissal.test(text)) return { kind: 'rejected', weight: 0.66 }
  if (USER.postponement.test(text)) return { kind: 'open-task', weight: 0.6 }
  if (USER.demand.test(text) || USER.choice.test(text)) return { kind: 'decision', weight: 0.66 }
  if (USER.objection.test(text)) return { kind: isRequest ? 'decision' : 'fact', weight: 0.6 }
  // Once it is carried out, a request for a change is a decision about the work, and no standing instruction.
  return isRequest ? { kind: 'decision', weight: 0.48 } : { kind: 'fact', weight: 0.42 }
}

function wordCount(text: string): number {
  return contentWords(text).length
}
