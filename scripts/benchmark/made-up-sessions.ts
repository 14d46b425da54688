import type { Message, Probe, Session } from '../../src/sessions/session.js'
import { seededRandom } from '../../src/support/random.js'

const SYLLABLES = 'ing ter con ment pro al re for de port tion ex im ver sta per'.split(' ')

/** A chat of about 100 tokens a turn, whose words are as unevenly frequent as real ones. */
export function madeUpSession(id: string, turns: number, probeCount: number): Session {
  const random = seededRandom('benchmark', id)
  const word = (): string =>
    [...Math.floor(16 * 4096 ** random()).toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join('')
  const sentence = (): string => `The ${word()} of ${word()} is ${word()}, and ${word()} has a ${word()} in ${word()}.`
  const messages = Array.from(
    { length: 2 * turns },
    (_, index): Message => ({
      id: `m${index}`,
      role: index % 2 === 0 ? 'user' : 'assistant',
      content: `${sentence()} ${sentence()} Ticket T${10_000 + index}.`,
    }),
  )
  const probes = Array.from({ length: probeCount }, (_, index): Probe => {
    const at = Math.floor(random() * messages.length)
    const question = `Which ticket, asks caller ${index}, says "${messages[at]?.content.slice(0, 40)}"?`
    return { id: `p${index}`, kind: 'fact', question, answers: [`T${10_000 + at}`], evidence: [`m${at}`] }
  })
  return { version: 1, id, messages, probes }
}
