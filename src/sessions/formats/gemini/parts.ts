import { callsOf, isResult, textOf } from '../parts/content.js'
import { standardBlocks } from '../parts/dialects.js'
import { type Fields, listOf, stringOf } from '../parts/fields.js'

const MESSAGE_FIELDS = /^(id|timestamp|type|content|displayContent|thoughts|tokens|model)$/
const CALL_FIELDS =
  /^(id|name|args|status|timestamp|agentId|displayName|description|resultDisplay|renderOutputAsMarkdown)$/

/**
 * A message's parts as Anthropic's blocks. A call can stand both in `content` and in `toolCalls`, and there its `result`
 * can hold the answers to the other calls too.
 */
export function blocksOfMessage({ content, toolCalls }: Fields): Fields[] {
  const calls = listOf(toolCalls)
  const said = standardBlocks(content).filter(({ type }) => type !== 'tool_use' || calls.length === 0)
  const called = calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args }))
  return [...said, ...called, ...calls.flatMap(resultOf)]
}

function resultOf({ id, name, result }: Fields): Fields[] {
  if (result === undefined || result === null) return []
  const blocks = standardBlocks(result)
  const answers = blocks.filter(isResult)
  const answer = answers.find(({ tool_use_id }) => tool_use_id === id) ?? answers[0]
  return [{ type: 'tool_result', tool_use_id: id, name, content: textOf([answer?.content, blocks]) }]
}

/** The summary of a compression, if this message is one. */
export function summaryOf(message: Fields): string | undefined {
  const text = message.type === 'user' ? textOf(standardBlocks(message.content)) : ''
  return text.includes('<state_snapshot>') && text.includes('</state_snapshot>') ? text : undefined
}

/** The same for a message and its copy under a new id, even where a result was masked since. */
export function likenessOf(message: Fields): string {
  const blocks = blocksOfMessage(message)
  const calls = callsOf(blocks).map(({ name, args }) => [name, args])
  const answered = message.type === 'user' ? blocks.map(({ tool_use_id }) => stringOf(tool_use_id)).filter(Boolean) : []
  return JSON.stringify([message.type, textOf(blocks).replace(/\s+/g, ''), calls, answered])
}

/** The names of what a message lacks where something else may stand in its place. */
export function gapsOf(message: Fields): string[] {
  const isBare = (call: Fields): boolean => !('args' in call) || (!('result' in call) && hasOther(call, CALL_FIELDS))
  const isSilent = !textOf(message.content) && !('toolCalls' in message) && hasOther(message, MESSAGE_FIELDS)
  return [
    ...(isSilent ? [`${message.type} with no content`] : []),
    ...listOf(message.toolCalls)
      .filter(isBare)
      .map(() => 'toolCalls'),
  ]
}

function hasOther(fields: Fields, known: RegExp): boolean {
  return Object.keys(fields).some((name) => !known.test(name))
}
