import { type Fields, fieldsOf, isFields, stringOf } from '../support/fields.js'
import { argumentsOf } from '../support/json.js'

export interface ContentCall {
  id?: string
  name?: string
  args?: unknown
  /** Where the call's own record holds it. */
  result?: string
}

const THINKING = /thinking|reasoning|thoughts|encrypted/
const CALL = /^(\w+_)?tool_use$|^toolCall$/
const RESULT = /^(\w+_)?tool_result$/
const LABELS = /^(type|content_type|id|name|input|tool_use_id|is_error|cache_control|caller)$/
// `{200,}` would overflow the stack on a large image.
const DATA_URL = /data:(\w+)\/[\w.+-]+;base64,[A-Za-z0-9+/]{200}[A-Za-z0-9+/]*=*/g

/** Content is a string, a block or a list of either, whichever the provider. */
export function blocksOf(content: unknown): Fields[] {
  if (content === null || content === undefined) return []
  if (Array.isArray(content)) return content.flatMap(blocksOf)
  return [isFields(content) ? content : { type: 'text', text: String(content) }]
}

/** What can be read of some content, tool calls and results aside. */
export function textOf(content: unknown): string {
  return blocksOf(content)
    .map(textOfBlock)
    .filter((text) => text !== '')
    .join('\n')
    .replace(DATA_URL, '[$1]')
}

export function callsOf(content: unknown): ContentCall[] {
  return blocksOf(content)
    .filter((block) => CALL.test(typeOf(block)))
    .map((block) => ({
      id: stringOf(block.id),
      name: stringOf(block.name),
      args: argumentsOf(block.input ?? block.arguments),
    }))
}

export function isResult(block: Fields): boolean {
  return RESULT.test(typeOf(block))
}

/** A tool may answer with data in place of blocks. */
export function resultTextOf(content: unknown): string {
  const isData = blocksOf(content).some((block) => typeOf(block) === '' && block.text === undefined)
  return textOf(isData ? JSON.stringify(content) : content)
}

function typeOf(block: Fields): string {
  return stringOf(block.type, block.content_type) ?? ''
}

/** The name of each block that is not understood, and so is kept as JSON or only in part. */
export function unknownBlocksOf(content: unknown): string[] {
  return blocksOf(content)
    .filter((block) => knownTextOf(block) === undefined || hasStrayPayload(block))
    .map((block) => typeOf(block) || (Object.keys(block)[0] ?? 'empty'))
}

/** A call or a result that has nothing where it belongs, and something elsewhere. */
function hasStrayPayload(block: Fields): boolean {
  const isCall = CALL.test(typeOf(block))
  if (isCall ? (block.input ?? block.arguments) !== undefined : !isResult(block) || 'content' in block) return false
  return Object.keys(block).some((key) => !LABELS.test(key))
}

function textOfBlock(block: Fields): string {
  return (
    knownTextOf(block) ?? JSON.stringify(block, (key, value: unknown) => (isOpaque(key, value) ? undefined : value))
  )
}

function knownTextOf(block: Fields): string | undefined {
  const type = typeOf(block)
  if (THINKING.test(type) || CALL.test(type) || RESULT.test(type) || type === 'compaction') return ''
  if (typeof block.text === 'string') return block.text
  if (/image|screenshot/.test(type)) return '[image]'
  if (type.includes('audio')) return '[audio]'
  if (type.includes('video')) return '[video]'
  if (/^(document|file|input_file)$/.test(type)) {
    const source = fieldsOf(block.source)
    return textOf(source.type === 'text' ? source.data : source.content) || '[file]'
  }
  if (type === 'refusal') return stringOf(block.refusal)
  if (type !== 'text' && block.text !== null) return undefined
  const isBare = Object.entries(block).every(([key, value]) => LABELS.test(key) || !value)
  return stringOf(fieldsOf(block.text).value, block.content) ?? (isBare ? '' : undefined)
}

function isOpaque(key: string, value: unknown): boolean {
  return (
    typeof value === 'string' &&
    (/encrypted|signature/i.test(key) || /^[A-Za-z0-9+/]{200}[A-Za-z0-9+/]*=*$/.test(value))
  )
}
