import { z } from 'zod'
import { hasFields, parseWith } from '../parse-with.js'
import { date, label, optional, text } from '../session-schema.js'
import type { Format } from './format.js'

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
  recognises: (value) => hasFields(value, 'haystack_sessions'),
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
