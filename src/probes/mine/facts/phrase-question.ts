import { contentWords } from '../../../text/content-words.js'
import type { ValueKind } from '../find-values.js'
import type { Fact } from './fact.js'

export type Asked = Pick<Fact, 'subject' | 'question' | 'natural'>

/** A sentence without its value. */
interface Around {
  before: string
  after: string
}

const ASKED_AS: Partial<Record<ValueKind, string>> = {
  address: 'which address',
  file: 'which file',
  module: 'which package or route',
  name: 'which identifier',
  command: 'which command',
  date: 'what date',
  time: 'what time',
  version: 'which version',
  amount: 'how much',
  person: 'which name',
  id: 'which id',
}
/** With fewer content words than this, a sentence leans on its neighbours for its subject. */
const FEWEST_WORDS = 4

const IS_VALUE = /^(?:the|our|my) ([a-z][a-z' -]{3,50}?) (?:is|are) (?:now )?$/i
const SORT_OF_CODE = /^ (?:function|method|helper|hook|module|class|file|route)\b/
const DESCRIBED = /^(?: \([^)]*\))?(?::| [-–—]) (.+)$/
const ACTS = /^ (?:(?:now|only|already|always|never) )?(?!is |was |has |does )[a-z]+s (?!are |were |in )/
const MADE = /^(?:I(?:'ve)? )?(?:added|created|extracted|introduced|wrote|implemented) (?:an? |the )?(?:new )?$/i
const PURPOSE = /^((?: [a-z]+){0,2}?) (?:to|that|which|for) /
const ASIDE = /[:;(]| [-–—] /
const POINTS_BACK = /\b(?:this|that|these|those|selected)\b/i
const LOCATED = /^[\w' -]+ (?:is|are|lives?|defined|stored|saved|written) (?:in|at|to) $/

/** Asks for a file or a name, where the sentence says what it is for. A passing mention gets no question. */
export function askAboutCode(kind: ValueKind, { before, after }: Around, speaker: string): Asked | undefined {
  const subject = `${before} ${after}`
  const which = kind === 'name' ? 'which piece of code' : ASKED_AS[kind]
  if (contentWords(subject).length < FEWEST_WORDS) return undefined

  const opens = /^(?:The )?$/.test(before)
  const deed = after.replace(SORT_OF_CODE, '')
  const description = opens ? DESCRIBED.exec(deed)?.[1] : undefined
  if (description) return { subject: description, question: `Of ${which} did ${speaker} say "${description}"?` }
  if (opens && ACTS.test(deed))
    return { subject, question: `According to ${speaker}, ${which}${deed}?`, natural: !ASIDE.test(deed) }
  if (MADE.test(before) && PURPOSE.test(after)) {
    const noun = PURPOSE.exec(after)?.[1] ? '' : kind === 'file' ? ' file' : ' code'
    return { subject: after, question: `What is the name of the new${noun}${after}?`, natural: !ASIDE.test(after) }
  }
  if (after === '' && LOCATED.test(before)) {
    return { subject, question: `According to ${speaker}, ${startLower(before)}${which}?` }
  }
  return undefined
}

/** Asks for a figure, a date, an id or the like, in the words of its sentence. */
export function askAboutValue(kind: ValueKind, { before, after }: Around, speaker: string): Asked | undefined {
  // Part of a longer token, an aside in brackets, or a quotation.
  if (/[!-~]$|\([^)]*$/.test(before) || /^(?:[!-+\--9;-~]|:\S)/.test(after) || before.split(/["“”]/).length % 2 === 0) {
    return undefined
  }
  // A line, a page or a ticket that only the moment explains.
  if (kind === 'number' && /\b(?:in|on) $/.test(before)) return undefined
  const named = after === '' ? IS_VALUE.exec(before)?.[1] : undefined
  if (named)
    return {
      subject: named,
      question: `What did ${speaker} last give as the ${named}?`,
      natural: !POINTS_BACK.test(named),
    }

  const subject = `${before} ${after}`
  if (contentWords(subject).length < FEWEST_WORDS) return undefined
  // An English question word reads badly after an article, and not at all in another script.
  if (/\b(?:an?|the|this|duplicate) $/i.test(before) || /\p{sc=Han}/u.test(subject)) {
    return { subject, question: `What did ${speaker} say at the gap in "${before}___${after}"?` }
  }
  const gap = ASKED_AS[kind] ?? (/^ [a-z]+s\b/.test(after) ? 'how many' : 'what number')
  return { subject, question: `According to ${speaker}, ${startLower(before)}${gap}${after}?` }
}

function startLower(text: string): string {
  return text.replace(/^[A-Z](?=[a-z']+[ ,])(?!')|^A(?= )/, (letter) => letter.toLowerCase())
}
