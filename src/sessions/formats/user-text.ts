import { blocksOf, isResult, resultTextOf, textOf } from '../../messages/content.js'
import { type Fields, stringOf } from '../../support/fields.js'

// A message with the role `user` holds what people, tools and the harness say alike. This tells them apart.

export type Utterance =
  { from: 'user' | 'system'; text: string } | { from: 'tool'; text: string; id?: string; name?: string }

export function splitContent(content: unknown): Utterance[] {
  const joined: Utterance[] = []
  for (const next of blocksOf(content).flatMap((block) => (isResult(block) ? splitResult(block) : splitText(block)))) {
    const last = joined.at(-1)
    if (next.from !== 'tool' && last?.from === next.from) last.text += `\n${next.text}`
    else joined.push(next)
  }
  return joined
}

/** What a harness, or a program that drives one, puts before or after a person's words. */
const WRAPPER = new RegExp(
  '```|<(system[-_](?:reminder|instructions?)|ide_\\w+|[\\w-]+-hook|environment_(?:details|context)|' +
    'user_instructions|in-app-browser-context)(?: [^<>]*)?>',
  'gi',
)

/** A wrapper starts a line or ends the text. One within a sentence or a block of code is the person's own quotation. */
export function splitWrappers(text: string): { from: 'user' | 'system'; text: string }[] {
  const found: ReturnType<typeof splitWrappers> = []
  const closingAt = new Map<string, number>()
  const length = text.trimEnd().length
  let [done, isCode] = [0, false]
  for (const { 1: tag, index } of text.matchAll(WRAPPER)) {
    if (index < done) continue
    if (!tag) isCode = !isCode
    if (!tag || isCode) continue
    // A search goes on from where the last one ended, so that tags that never close cost nothing.
    const known = closingAt.get(tag) ?? 0
    const closing = known < 0 || known > index ? known : text.indexOf(`</${tag}>`, index)
    closingAt.set(tag, closing)
    const end = closing + `</${tag}>`.length
    if (closing < 0 || (end < length && !startsLine(text, index, done))) continue
    found.push({ from: 'user', text: text.slice(done, index).trim() }, { from: 'system', text: text.slice(index, end) })
    done = end
  }
  found.push({ from: 'user', text: done > 0 ? text.slice(done).trimStart() : text })
  return found.filter((one) => one.text.trim() !== '')
}

function startsLine(text: string, index: number, from: number): boolean {
  let at = index
  while (at > from && (text[at - 1] === ' ' || text[at - 1] === '\t')) at--
  return at === from || text[at - 1] === '\n'
}

const SLASH_COMMAND = /^\s*<command-(name|message)>/
/** After any of these the harness goes on speaking. */
const HARNESS_TEXT = [
  /^\s*<(local-command-\w+|bash-\w+|task-notification|teammate-message)(?: [^>]*)?>[\s\S]*?<\/\1>/,
  /^\s*(\[Request interrupted by user|Caveat: The messages below|Stop hook feedback:)/,
  // Some versions queue this when a background task starts.
  /^\{"task_id":.*"task_type":"\w+"\}$/,
]

function splitText(block: Fields): Utterance[] {
  const asWhole = (text: string): Utterance | undefined => {
    if (SLASH_COMMAND.test(text)) return { from: 'user', text: slashCommandOf(text) }
    return HARNESS_TEXT.some((pattern) => pattern.test(text)) ? { from: 'system', text } : undefined
  }
  const text = textOf(block)
  const whole = asWhole(text)
  return whole ? [whole] : splitWrappers(text).map((one) => asWhole(one.text) ?? one)
}

function slashCommandOf(text: string): string {
  const inside = (tag: string): string | undefined => {
    const [start, end] = [text.indexOf(`<command-${tag}>`), text.lastIndexOf(`</command-${tag}>`)]
    return start < 0 || end < start ? undefined : text.slice(start + `<command-${tag}>`.length, end).trim()
  }
  const name = inside('name') ?? inside('message') ?? ''
  return `/${name.replace(/^\//, '')} ${inside('args') ?? ''}`.trim()
}

/** Stands in a tool's result where a person's words were taken out. */
export const NEXT_MESSAGE = '[next message]'

/** What comes before a person's words in one of Claude Code's tool results, and what comes after. */
const QUOTED_PERSON = [
  [
    /^The user doesn't want to [^\n]*?(?:the user said|reason for the rejection):\s*/,
    /\n\nNote: The user's next|(?<!\s)\s*<system-reminder>|$/,
  ],
  [/^(?:User has answered your questions|Your questions have been answered): /, /\.? You can now continue|$/],
  [
    /<system-reminder>(?<![^\n]<system-reminder>)\nThe user sent (?:the following|a new) message[^\n]*:\n/,
    /\n\n(?:Please|IMPORTANT)[^\n]*\n<\/system-reminder>/,
  ],
] as const

function splitResult(block: Fields): Utterance[] {
  const id = stringOf(block.tool_use_id)
  const text = resultTextOf(block.content)
  for (const [before, after] of QUOTED_PERSON) {
    const opening = before.exec(text)
    if (!opening) continue
    const start = opening.index + opening[0].length
    const end = start + text.slice(start).search(after)
    if (end <= start) continue
    return [
      { from: 'tool', id, text: `${text.slice(0, start).trimEnd()} ${NEXT_MESSAGE}${text.slice(end)}` },
      { from: 'user', text: text.slice(start, end) },
    ]
  }
  return [{ from: 'tool', id, name: stringOf(block.name), text }]
}

/** For harnesses that tag the person's words. `opening` is global, and captures the tag's name. */
export function splitTagged(
  text: string,
  opening: RegExp,
  isPersons: (index: number) => boolean = () => true,
): { from: 'user' | 'system'; text: string }[] {
  const found: ReturnType<typeof splitTagged> = []
  let done = 0
  for (const { 0: opened, 1: tag, index } of text.matchAll(opening)) {
    if (index < done || !isPersons(index)) continue
    const closing = text.indexOf(`</${tag}>`, index)
    if (closing < 0) break
    found.push({ from: 'system', text: text.slice(done, index).trim() })
    found.push({ from: 'user', text: text.slice(index + opened.length, closing).trim() })
    done = closing + `</${tag}>`.length
  }
  found.push({ from: 'system', text: done > 0 ? text.slice(done).trim() : text })
  return found.filter((one) => one.text.trim() !== '')
}
