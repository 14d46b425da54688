import { blocksOf, isResult, textOf } from '../../messages/content.js'
import { type Fields, fieldsOf, listOf, stringOf } from '../../support/fields.js'
import { splitContent, splitTagged, type Utterance } from './user-text.js'

const CHANNEL = /<(channel) [^<>]*>/g

export function utterancesOf(record: Fields): Utterance[] {
  const { origin = record.origin } = fieldsOf(record.attachment)
  const kind = stringOf(fieldsOf(origin).kind)
  const content = contentOf(record)
  // What a person sends from a chat app is flagged as the harness's. A skill's text may only mention the tag.
  const isFromChannel = kind === 'channel' || (!kind && /^\s*<channel [^<>]*source=/.test(textOf(content)))
  if (isFromChannel && !record.isSidechain && !blocksOf(content).some(isResult))
    return splitTagged(textOf(content), CHANNEL)
  const isFlagged = record.isMeta || record.isSynthetic || record.isSidechain || record.promptSource === 'system'
  const isHarness = isFlagged || (stringOf(fieldsOf(record.origin).kind) ?? 'human') !== 'human'
  return splitContent(content).map((said) => (isHarness && said.from === 'user' ? { ...said, from: 'system' } : said))
}

export function contentOf(record: Fields): unknown {
  if (record.type === 'attachment') return fieldsOf(record.attachment).prompt
  return fieldsOf(record.message).content ?? record.content ?? stringOf(record.message)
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
