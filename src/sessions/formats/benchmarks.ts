import { z } from 'zod'
import { unique } from '../../support/collections.js'
import { fieldsOf, isFields } from '../../support/fields.js'
import { quote } from '../../support/wording.js'
import { date, label, oneOrMore, optional, parseWith, text } from '../lenient-schema.js'
import type { Probe } from '../session.js'
import type { Draft, Format } from './format.js'

const ADVERSARIAL = '5'

const turns = z.array(
  z.object({ speaker: z.string(), dia_id: z.string(), text: z.string(), blip_caption: z.string().nullish() }),
)
const question = z
  .object({
    question: z.string(),
    answer: optional(text),
    adversarial_answer: optional(text),
    evidence: oneOrMore(z.string()).nullish(),
    category: label,
  })
  .refine(({ category, answer }) => category === ADVERSARIAL || answer?.trim(), 'has no "answer". Add one')
// The observations and summaries beside these fields give answers away, so they are never read.
const sample = z.object({
  sample_id: optional(label),
  conversation: z.looseObject({ speaker_a: z.string() }),
  qa: optional(z.array(question)),
})

export const locomo: Format = {
  name: 'LoCoMo',
  unit: 'value',
  recognises: (value) => isFields(value) && 'conversation' in value && ('qa' in value || 'sample_id' in value),
  read(value, { file, warn }) {
    const { sample_id: id, conversation, qa = [] } = parseWith(sample, value, file)
    const messages = toMessages(conversation, file)
    const turnIds = new Set(messages.map((message) => message.id))
    const probes = qa.map((asked, index): Probe => {
      const probeId = `q${index + 1}`
      const written = asked.evidence ?? []
      const evidence = unique(written.flatMap((cited) => (turnIds.has(cited) ? cited : mend(cited))))
      const missing = evidence.find((cited) => !turnIds.has(cited))
      if (missing !== undefined) {
        warn(`evidence that names no turn, so left unknown: ${id ?? ''} ${probeId} ${quote(missing)}`)
      }
      const isAdversarial = asked.category === ADVERSARIAL
      return {
        id: probeId,
        kind: asked.category,
        question: asked.question,
        answers: isAdversarial || !asked.answer ? [] : [asked.answer],
        // A part of the evidence would be easier to keep than the whole.
        evidence: missing === undefined ? evidence : [],
        stale: isAdversarial && asked.adversarial_answer?.trim() ? [asked.adversarial_answer] : undefined,
        scoring: 'locomo',
      }
    })
    return { id, messages, probes }
  },
}

function toMessages(conversation: { speaker_a: string } & Record<string, unknown>, source: string): Draft['messages'] {
  const chats = Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => Number(a.slice('session_'.length)) - Number(b.slice('session_'.length)))
  return chats.flatMap((chat) => {
    const at = parseWith(optional(date), conversation, source, `${chat}_date_time`)
    return parseWith(turns, conversation, source, chat).map(({ speaker, dia_id, text, blip_caption }) => ({
      id: dia_id,
      role: speaker === conversation.speaker_a ? 'user' : 'assistant',
      content: `${speaker}: ${text}${blip_caption ? ` [image: ${blip_caption}]` : ''}`,
      at,
      speaker,
    }))
  })
}

/** Several ids in one string, a stray colon ("D:11:26") and a leading zero ("D30:05") each have one reading. */
function mend(cited: string): string[] {
  return cited
    .split(/[\s;,]+/)
    .filter(Boolean)
    .map((id) => id.replace(/^D:?0*([1-9]\d*):0*([1-9]\d*)$/i, 'D$1:$2'))
}

const turn = z.object({ role: z.enum(['user', 'assistant']), content: z.string(), has_answer: z.boolean().nullish() })
const instance = z
  .object({
    question_id: label,
    question_type: label,
    question: text,
    question_date: optional(date),
    answer: label,
    haystack_dates: z.array(date),
    haystack_sessions: z.array(z.array(turn)),
  })
  .refine(({ haystack_dates, haystack_sessions }) => haystack_dates.length === haystack_sessions.length, {
    path: ['haystack_dates'],
    error: 'differs in length from "haystack_sessions". Give each chat one date',
  })

export const longMemEval: Format = {
  name: 'LongMemEval',
  unit: 'value',
  recognises: (value) => 'haystack_sessions' in fieldsOf(value),
  read(value, { file }) {
    const { haystack_dates: dates, haystack_sessions: chats, ...asked } = parseWith(instance, value, file)
    // Ids are positions: the chats' own ids mark those that hold the answer.
    const turns = chats
      .map((chat, index) => ({ chat, at: dates[index] ?? '' }))
      .sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at))
      .flatMap(({ chat, at }) => chat.map((said) => ({ ...said, at })))
      .map((said, index) => ({ ...said, id: `m${index + 1}` }))
    const probe = {
      id: 'q1',
      kind: asked.question_type,
      question: asked.question,
      answers: asked.question_id.endsWith('_abs') ? [] : [asked.answer],
      evidence: turns.filter((said) => said.has_answer).map(({ id }) => id),
      at: asked.question_date,
    }
    return {
      id: asked.question_id,
      messages: turns.map(({ id, role, content, at }) => ({ id, role, content, at })),
      probes: [probe],
    }
  },
}
