import type { Call } from './conversation.js'
import { argumentsOf, type Fields, fieldsOf, isFields, stringOf } from './fields.js'

const THINKING = /thinking|reasoning|thoughts|encrypted/
const CALL = /^(\w+_)?tool_use$|^toolCall$/
const RESULT = /^(\w+_)?tool_result$/
const DATA_URL = /data:(\w+)\/[\w.+-]+;base64,[A-Za-z0-9+/]{200,}=*/g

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

export function callsOf(content: unknown): Call[] {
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

function textOfBlock(block: Fields): string {
  const type = typeOf(block)
  if (THINKING.test(type) || CALL.test(type) || RESULT.test(type)) return ''
  if (typeof block.text === 'string') return block.text
  if (/image|screenshot/.test(type)) return '[image]'
  if (type.includes('audio')) return '[audio]'
  if (type.includes('video')) return '[video]'
  if (/^(document|file|input_file)$/.test(type)) {
    const source = fieldsOf(block.source)
    return textOf(source.type === 'text' ? source.data : source.content) || '[file]'
  }
  if (type === 'text') return stringOf(fieldsOf(block.text).value, block.content) ?? ''
  return JSON.stringify(block, (key, value: unknown) => (isOpaque(key, value) ? undefined : value))
}

function isOpaque(key: string, value: unknown): boolean {
  return typeof value === 'string' && (/encrypted|signature/i.test(key) || /^[A-Za-z0-9+/]{200,}=*$/.test(value))
}
