import { argumentsOf, type Fields, fieldsOf, isFields } from '../parts/fields.js'

/** In the name of a field or a part. */
export const OF_A_TOOL = /tool|function|call|invocation|result|observation/i

const READ = /^(tool_calls|function_call|toolInvocations|tool_call_ids?|toolCallId)$/
/** They describe tools, or repeat what is read elsewhere. */
const HARMLESS = /^(tools|functions|tool_choice|tool_?name|.*_?(id|count|status))$/i
const LABELS = /^(role|id|name|speaker|type|at|timestamp|created_?at|status|model|usage|extra|metadata)$|reason|think/i

/** The names of a chat message's fields that seem to hold calls, results or its text, and are not read. */
export function unreadFieldsOf(message: Fields, content: unknown): string[] {
  const hasCalls = isFilled(message.tool_calls) || isFilled(message.function_call)
  const isEmpty = content === undefined || content === null
  const nested = hasCalls ? {} : fieldsOf(message.additional_kwargs)
  const unread = Object.entries(message).filter(([name, value]) => {
    if (!isFilled(value) || READ.test(name) || HARMLESS.test(name)) return false
    return OF_A_TOOL.test(name) || (isEmpty && !hasCalls && !LABELS.test(name))
  })
  const calls = [argumentsOf(message.tool_calls), message.function_call].flat().filter(isFilled)
  return [
    ...unread.map(([name]) => name),
    ...Object.keys(nested).filter((name) => OF_A_TOOL.test(name) && isFilled(nested[name])),
    ...calls.filter((call) => !isReadableCall(call)).map(() => 'tool_calls'),
  ]
}

/** It has a name, and its arguments are where they are looked for, or nowhere. */
function isReadableCall(call: unknown): boolean {
  const { function: named, custom } = fieldsOf(call)
  const target = fieldsOf(named ?? custom ?? call)
  const hasArguments = ['arguments', 'input', 'args', 'parameters'].some((field) => field in target)
  const hasOther = Object.entries(target).some(([field, value]) => isFilled(value) && !LABELS.test(field))
  return typeof target.name === 'string' && (hasArguments || !hasOther)
}

function isFilled(value: unknown): boolean {
  if (typeof value === 'string' || Array.isArray(value)) return value.length > 0
  return isFields(value) && Object.keys(value).length > 0
}
