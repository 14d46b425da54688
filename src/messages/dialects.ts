import { type Fields, fieldsOf, isFields, stringOf } from '../support/fields.js'
import { argumentsOf } from '../support/json.js'
import { blocksOf, type ContentCall, resultTextOf, textOf } from './content.js'

/** Parts that only the screen or the cache sees. */
const UNSENT = /^(source(-url|-document)?|data-.+|tool-approval-(request|response))$/

/** The blocks of a message, with those of the AI SDK, Gemini, Bedrock, LangChain and OpenTelemetry rewritten as Anthropic's. */
export function standardBlocks(content: unknown): Fields[] {
  return blocksOf(content).flatMap((block) => (block.type === undefined ? fromUntyped(block) : fromTyped(block)))
}

/** The text of an AI SDK tool result's `output`. */
function outputText(output: unknown): string {
  const { type, value, reason } = fieldsOf(output)
  if (type === 'execution-denied') return stringOf(reason) ?? 'Execution denied.'
  if (type === 'content') return textOf(value)
  const isWrapped = /^(error-)?(text|json)$/.test(String(type)) && value !== undefined
  return dataText(isWrapped ? value : output)
}

function fromTyped(block: Fields): Fields[] {
  const type = String(block.type)
  const { toolCallId: id, toolName: name } = block
  if (UNSENT.test(type)) return []
  if (type === 'tool-call') {
    const made = call(id, name, block.input ?? block.args)
    if (!('input' in block || 'args' in block)) return [block]
    return [block.providerExecuted === true ? { ...made, type: 'server_tool_use' } : made]
  }
  if (type === 'tool-result' || type === 'tool-error') {
    const output = [block.output, block.result, block.error].find((value) => value !== undefined)
    return output === undefined ? [block] : [result(id, name, outputText(output))]
  }
  if (type === 'tool-invocation') return fromInvocation(fieldsOf(block.toolInvocation))
  if (id !== undefined && (type.startsWith('tool-') || type === 'dynamic-tool')) {
    return fromInvocation({ toolName: type.slice('tool-'.length), ...block })
  }
  if (type === 'tool_call_response')
    return [result(block.id, block.name, dataText(block.response ?? block.result ?? ''))]
  if (type === 'blob' || type === 'uri') return [{ type: stringOf(block.modality) ?? 'file' }]
  const isCall = type === 'tool_call' && ('args' in block || 'arguments' in block)
  return isCall ? [call(block.id, block.name, block.args ?? block.arguments)] : [block]
}

/** In the AI SDK's messages for the screen, one part holds a call and its result. */
function fromInvocation(part: Fields): Fields[] {
  const { toolCallId: id, toolName: name } = part
  const output = [part.output, part.result, part.errorText].find((value) => value !== undefined)
  return [
    call(id, name, part.input ?? part.args),
    ...(output === undefined ? [] : [result(id, name, dataText(output))]),
  ]
}

/** Gemini and Bedrock name a part by its one field. */
function fromUntyped(block: Fields): Fields[] {
  if (block.thought === true || block.reasoningContent || block.cachePoint) return []
  const called = block.functionCall ?? block.function_call ?? block.toolUse
  if (isFields(called)) return [call(called.id ?? called.toolUseId, called.name, called.args ?? called.input)]
  const response = block.functionResponse ?? block.function_response
  if (isFields(response)) {
    const { output, ...others } = fieldsOf(response.response)
    const isBare = output !== undefined && Object.keys(others).length === 0
    return [result(response.id, response.name, dataText(isBare ? output : (response.response ?? response)))]
  }
  if (isFields(block.toolResult)) {
    return [result(block.toolResult.toolUseId, undefined, resultTextOf(block.toolResult.content))]
  }
  const { mimeType, mime_type } = fieldsOf(block.inlineData ?? block.inline_data ?? block.fileData ?? block.file_data)
  const media = stringOf(mimeType, mime_type) ?? ['image', 'video', 'document'].find((name) => isFields(block[name]))
  return [media ? { type: /^(image|audio|video)/.exec(media)?.[0] ?? 'file' } : block]
}

function call(id: unknown, name: unknown, input: unknown): Fields {
  return { type: 'tool_use', id, name, input }
}

function result(id: unknown, name: unknown, content: string): Fields {
  return { type: 'tool_result', tool_use_id: id, name, content }
}

function dataText(value: unknown): string {
  return textOf(typeof value === 'string' ? value : JSON.stringify(value))
}

// In OpenAI's Responses API, which Codex records, calls and results are items of their own beside the messages.

export function callOfItem(item: Fields): ContentCall | undefined {
  const type = stringOf(item.type)
  if (!type?.endsWith('_call')) return undefined
  return {
    id: stringOf(item.call_id, item.callId, item.id),
    name: stringOf(item.name) ?? type.replace(/_call$/, ''),
    args: argumentsOf(item.arguments) ?? item.input ?? item.action,
    result: item.output === undefined || item.output === null ? undefined : resultTextOf(item.output),
  }
}

export function resultOfItem(item: Fields): { id?: string; text: string } | undefined {
  if (!/_(output|call_result)$/.test(stringOf(item.type) ?? '')) return undefined
  const output = fieldsOf(item.output).content ?? item.output ?? item.tools
  return { id: stringOf(item.call_id, item.callId, item.id), text: resultTextOf(output) }
}
