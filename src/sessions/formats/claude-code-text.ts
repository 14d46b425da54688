import { blocksOf, isResult, resultTextOf, textOf } from '../../messages/content.js'
import { type Fields, fieldsOf, listOf, stringOf } from '../../support/fields.js'

/** A piece of a `user` record, which holds what people, tools and the harness say alike. */
export type Part =
  { from: 'user' | 'system'; text: string } | { from: 'tool'; text: string; id?: string; name?: string }

const HARNESS_TAG =
  'system-reminder|ide_\\w+|local-command-\\w+|bash-\\w+|task-notification|teammate-message|[\\w-]+-hook'
const LEADING_HARNESS = new RegExp(`^\\s*<(${HARNESS_TAG})(?: [^>]*)?>[\\s\\S]*?</\\1>`)
/** Only these stand beside a person's words; after any other tag the harness goes on speaking. */
const PREFACE = /^(system-reminder|ide_\w+|[\w-]+-hook)$/
const HARNESS_NOTICE = /^\s*(\[Request interrupted by user|Caveat: The messages below|Stop hook feedback:)/

/** Each captures what comes before a person's words in a tool result, and the words. */
const QUOTED_PERSON = [
  /^(The user doesn't want to [^\n]*?(?:the user said|reason for the rejection):)\s*([\s\S]+?)(?=\n\nNote: The user's next|\s*<system-reminder>|$)/,
  /^((?:User has answered your questions|Your questions have been answered):) ([\s\S]+?)(?=\.? You can now continue|$)/,
  /(<system-reminder>(?<![^\n]<system-reminder>)\nThe user sent (?:the following|a new) message[^\n]*:)\n([\s\S]+?)(?=\n\n(?:Please|IMPORTANT)[^\n]*\n<\/system-reminder>)/,
]

export function partsOf(record: Fields): Part[] {
  const origin = stringOf(fieldsOf(record.origin).kind) ?? 'human'
  const isHarness =
    record.isMeta || record.isSynthetic || record.isSidechain || record.promptSource === 'system' || origin !== 'human'
  const parts = splitContent(contentOf(record))
  return isHarness ? parts.map((part) => (part.from === 'user' ? { ...part, from: 'system' } : part)) : parts
}

export function humanTextOf(parts: readonly Part[]): string {
  return parts.flatMap(({ from, text }) => (from === 'user' ? [text] : [])).join('\n')
}

export function contentOf(record: Fields): unknown {
  if (record.type === 'attachment') return fieldsOf(record.attachment).prompt
  return fieldsOf(record.message).content ?? record.content ?? stringOf(record.message)
}

function splitContent(content: unknown): Part[] {
  const parts: Part[] = []
  const pieces = blocksOf(content).flatMap((block) => (isResult(block) ? splitResult(block) : splitText(textOf(block))))
  for (const piece of pieces) {
    const last = parts.at(-1)
    if (piece.from !== 'tool' && last?.from === piece.from) last.text += `\n${piece.text}`
    else parts.push(piece)
  }
  return parts
}

function splitResult(block: Fields): Part[] {
  const id = stringOf(block.tool_use_id)
  const text = resultTextOf(block.content)
  const quote = QUOTED_PERSON.find((pattern) => pattern.test(text))
  if (!quote) return [{ from: 'tool', id, name: stringOf(block.name), text }]
  return [
    { from: 'tool', id, text: text.replace(quote, '$1 [next message]') },
    { from: 'user', text: quote.exec(text)?.[2] ?? '' },
  ]
}

function splitText(text: string): Part[] {
  if (text.trim() === '') return []
  if (/^\s*<command-(name|message)>/.test(text)) return [{ from: 'user', text: slashCommandOf(text) }]
  const [tagged, tag] = LEADING_HARNESS.exec(text) ?? []
  if (tagged && tag && PREFACE.test(tag)) {
    return [{ from: 'system', text: tagged }, ...splitText(text.slice(tagged.length).trimStart())]
  }
  return [{ from: tagged || HARNESS_NOTICE.test(text) ? 'system' : 'user', text }]
}

function slashCommandOf(text: string): string {
  const inside = (tag: string) => new RegExp(`<command-${tag}>([\\s\\S]*)</command-${tag}>`).exec(text)?.[1]?.trim()
  const name = inside('name') ?? inside('message') ?? ''
  return `/${name.replace(/^\//, '')} ${inside('args') ?? ''}`.trim()
}

/** Files, instructions, plans, skills and hook output that the harness showed the model. */
export function attachedTextOf(record: Fields): string {
  const rendered = textOf(listOf(record.rendered).map(({ content }) => content))
  if (rendered !== '') return rendered
  // Older versions record only what the text was made from.
  const { type, content, snippet, planContent, files, skills } = fieldsOf(record.attachment)
  if (type === 'hook_system_message') return ''
  if (Array.isArray(content)) return content.filter((item) => typeof item === 'string').join('\n')
  const inner = fieldsOf(content)
  const listed = listOf(files ?? skills).flatMap((file) => stringOf(file.content) ?? [])
  return stringOf(content, fieldsOf(inner.file).content, inner.content, snippet, planContent) ?? listed.join('\n\n')
}

export function systemPromptOf(records: readonly Fields[]): string {
  const snapshot = records.map(({ attachment }) => fieldsOf(attachment)).find(({ type }) => type === 'prompt_snapshot')
  return [snapshot?.systemPrompt].flat().map(textOf).filter(Boolean).join('\n\n')
}
