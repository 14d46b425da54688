import { oneLine } from '../../text/plain-text.js'
import { type Found, LONGEST_DETAIL, type Said } from '../detail.js'
import { AGENT } from '../wording/agent-cues.js'
import { type Passage, passagesOf, shorten, textOf } from '../wording/passages.js'
import { wordCount } from '../wording/substance.js'
import { USER } from '../wording/user-cues.js'

const LONGEST_ANSWER = 60
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth']
const ORDINAL = new RegExp(`\\bthe (${ORDINALS.join('|')})(?: one| option)?(?=[,.!]|$| please)`, 'i')
const NUMBER = /(?<![\w.#/-])\d{1,2}(?![\w/-]|\.\d)/g
const LETTER = /^([a-e])\W*$|\b(?:[Oo]ption|with|do) ([A-E])\b|\boption ([a-e])\b/
const PICKING =
  /^[\d\W]+(?:and \d+)?$|\b(?:options?|do|with|tackle|fix|implement|try|take|use|pick|number|skip|and) #?\d+\b/i
const DECLINING = /\b(?:skip|ignore|drop|not|except|leave)\b/i
/** A question with fewer content words, such as "Shall I do that?", leaves the proposal to what came before. */
const WORDS_OF_A_PROPOSAL = 5
/** How Claude Code hands over the answers to a question with choices. */
const FORM_ANSWER = /"([^"]+)"="([^"]+)"/g

/**
 * A short answer, such as "yes, the second", together with what it picks from the agent's last reply.
 * Its evidence is that reply, which has the words worth keeping.
 */
export function fromAnswer({ words }: Said, reply: Said): Found[] {
  const answer = oneLine(words)
  if (answer.length > LONGEST_ANSWER || USER.question.test(answer)) return []
  const withAnswer = (proposal: string, isDeclined: boolean): Found => {
    const ending = ` (User: ${answer})`
    const point = shorten(proposal, LONGEST_DETAIL - ending.length)
    const kind = isDeclined ? 'rejected' : 'decision'
    const weight = AGENT.routine.test(point) || USER.errand.test(point) ? 0.3 : isDeclined ? 0.6 : 0.52
    return { kind, text: point + ending, point, item: reply.item, weight }
  }

  const options = labelsIn(answer).flatMap((label) => optionOf(reply.words, label) ?? [])
  if (options.length > 0) return options.map((option) => withAnswer(option, DECLINING.test(answer)))

  const isRefusal = USER.refusal.test(answer)
  if (!(isRefusal || USER.assent.test(answer)) || wordCount(answer) > 3) return []
  const proposal = proposalIn(passagesOf(reply.words))
  return proposal ? [withAnswer(proposal, isRefusal)] : []
}

/** The choices that the user made in a form, each with its question. */
export function fromForm({ item, words }: Said): Found[] {
  if (!words.startsWith('"')) return []
  return [...words.matchAll(FORM_ANSWER)].map(([, question = '', answer = '']) => {
    const point = shorten(answer, LONGEST_DETAIL / 2)
    return { kind: 'decision', text: `${shorten(question, LONGEST_DETAIL / 2 - 1)} ${point}`, point, item, weight: 0.7 }
  })
}

function labelsIn(answer: string): string[] {
  const ordinal = ORDINAL.exec(answer)?.[1]
  if (ordinal) return [String(ORDINALS.indexOf(ordinal.toLowerCase()) + 1)]
  const letter = LETTER.exec(answer)?.slice(1).find(Boolean)
  if (letter) return [letter]
  return PICKING.test(answer) ? (answer.match(NUMBER) ?? []) : []
}

/** The line that offers this option. One that is called an option wins, and then the last. */
function optionOf(reply: string, label: string): string | undefined {
  const named = new RegExp(`^[#* -]{0,12}Option ${label}\\**(?:[:.)]| [-–—(]).*`, 'gim')
  const numbered = new RegExp(`(?<=^[#*]* ?${label}[.)] |^\\| ?${label} ?\\|).*`, 'gim')
  const line = (reply.match(named) ?? reply.match(numbered))?.at(-1)
  return line && oneLine(line).replace(/^[#* -]+|\*\*| ?\|$|:\**$/g, '')
}

function proposalIn(passages: readonly Passage[]): string | undefined {
  const question = passages
    .slice(-2)
    .flatMap(({ sentences }) => sentences)
    .findLast(({ text }) => text.endsWith('?') && AGENT.offer.test(text))?.text
  // "Yes" to "this, or that?" picks neither.
  if (!question || /, or /.test(question)) return undefined
  if (wordCount(question) >= WORDS_OF_A_PROPOSAL) return question
  return passages.map(textOf).findLast((text) => !text.includes(question) && AGENT.recommendation.test(text))
}
