import { textOf } from '../parts/content.js'
import { type Fields, fieldsOf, listOf, stringOf } from '../parts/fields.js'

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
