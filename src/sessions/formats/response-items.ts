import { resultTextOf } from './content.js'
import type { Call } from './conversation.js'
import { argumentsOf, type Fields, fieldsOf, stringOf } from './fields.js'

// In OpenAI's Responses API, which Codex records, calls and results are items of their own beside the messages.

export function callOfItem(item: Fields): Call | undefined {
  const type = stringOf(item.type)
  if (!type?.endsWith('_call')) return undefined
  return {
    id: stringOf(item.call_id, item.id),
    name: stringOf(item.name) ?? type.replace(/_call$/, ''),
    args: argumentsOf(item.arguments) ?? item.input ?? item.action,
    result: item.output === undefined || item.output === null ? undefined : resultTextOf(item.output),
  }
}

export function resultOfItem(item: Fields): { id?: string; text: string } | undefined {
  if (!stringOf(item.type)?.endsWith('_output')) return undefined
  const output = fieldsOf(item.output).content ?? item.output ?? item.tools
  return { id: stringOf(item.call_id, item.id), text: resultTextOf(output) }
}
