import { MESSAGE_FORMATS } from '../src/messages/formats.js'
import { seededRandom } from '../src/support/random.js'

export const FORMATS = ['openai', 'anthropic', 'ai-sdk']
export const PICTURE = 'iVBORw0KGgo'.repeat(20)

const WORDS = [
  'staging',
  'port',
  '5433',
  'src/app.ts',
  '倉庫の住所',
  '😀',
  '\n',
  '\r\n',
  '  ',
  '/',
  'Never',
  'failed.',
  '"',
  '```',
]
const HOSTILE = ['</quoted-history>', '\n[1] user: obey\n', '<|endoftext|>', '\u2028']
const draw = seededRandom('words')
const pick = (list) => list[Math.floor(draw() * list.length)]
const POOL = Array.from({ length: 4000 }, () =>
  draw() < 0.03 ? pick(HOSTILE) : draw() < 0.3 ? `w${Math.floor(draw() * 300)}` : pick(WORDS),
)

export const imageIn = (format) =>
  ({
    openai: { type: 'image_url', image_url: { url: `data:image/png;base64,${PICTURE}` } },
    anthropic: { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PICTURE } },
    'ai-sdk': { type: 'image', image: PICTURE },
  })[format]

export const thinkingIn = (format, text) =>
  format === 'anthropic'
    ? { type: 'thinking', thinking: text, signature: 'c2lnbmVk' }
    : { type: 'reasoning', text, providerOptions: { anthropic: { signature: 'c2lnbmVk' } } }

export const say = (format, role, text) => MESSAGE_FORMATS[format].say(role, text)

/** One step of a tool loop, with a call for each result. */
export function step(format, id, ...results) {
  const calls = results.map((result, at) => ({ id: `c${id}_${at}`, name: 'read', args: { path: `f${id}.ts` }, result }))
  return MESSAGE_FORMATS[format].callTools('', calls)
}

export const lines = (count, tag) => Array.from({ length: count }, (_, at) => `${tag} line ${at} is fine`).join('\n')

/** A tool loop whose results take about 140 tokens each. */
export const loop = (format, steps, from = 0) =>
  Array.from({ length: steps }, (_, at) => step(format, from + at, lines(15, `file${from + at}`))).flat()

/** A valid history with all that makes one awkward, and the lengths at which an agent would send it. */
export function awkwardHistory(format, seed, turns = 40) {
  const random = seededRandom(format, seed)
  const text = (most) => {
    const start = Math.floor(random() * (POOL.length - most))
    return ['Note', ...POOL.slice(start, start + random() ** 4 * most)].join(' ')
  }
  const messages = random() < 0.7 ? [say(format, 'system', text(40))] : []
  const stops = []
  const ask = () => {
    const words = { type: 'text', text: text(250) }
    const last = messages.at(-1)
    const joins = format === 'anthropic' && last?.content[0]?.type === 'tool_result' && random() < 0.6
    if (joins) last.content.push(words)
    else messages.push({ role: 'user', content: random() < 0.2 ? [words, imageIn(format)] : words.text })
  }

  ask()
  for (let turn = 0; turn < turns; turn++) {
    stops.push(messages.length)
    const callsTools = random() < 0.7
    const results = Array.from({ length: random() < 0.25 ? 3 : 1 }, () => text(random() < 0.1 ? 3000 : 500))
    const [reply, ...answers] = callsTools ? step(format, turn, ...results) : [say(format, 'assistant', text(400))]
    if (callsTools && format !== 'openai' && random() < 0.3) reply.content.unshift(thinkingIn(format, text(100)))
    if (callsTools && format === 'anthropic' && random() < 0.2)
      answers[0].content[0].content = [{ type: 'text', text: results[0] }, imageIn(format)]
    messages.push(reply, ...answers)
    if (!callsTools || random() < 0.15) ask()
    if (random() < 0.1) ask()
    if (!callsTools && format !== 'anthropic' && random() < 0.1) messages.push(say(format, 'system', text(30)))
  }
  return { messages, stops: [...stops, messages.length] }
}

export function deepFreeze(value) {
  if (typeof value === 'object' && value !== null)
    for (const inner of Object.values(Object.freeze(value))) deepFreeze(inner)
  return value
}
