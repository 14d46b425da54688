// Whether an array of messages is a valid request: every call has its result, and every role its place.
import { isFields } from '../support/fields.js'
import type { MessageFormat, Parts } from './message-format.js'
import { partsOf } from './parts.js'

/** One message on its own: what it holds, or why no array may have it. */
export type Checked = { parts: Parts; fault?: string }

/** The first reason for which the provider would reject the array as a request, if there is one. */
export function whyRejected(format: MessageFormat, messages: readonly unknown[]): string | undefined {
  return faultInOrder(
    format,
    messages.map((message) => checkMessage(format, message)),
  )
}

export function checkMessage(format: MessageFormat, message: unknown): Checked {
  if (!isFields(message)) return { parts: partsOf({ content: '' }), fault: 'is not an object' }
  return { parts: partsOf(message), fault: format.faultOf(message) }
}

export function faultInOrder(format: MessageFormat, messages: readonly Checked[]): string | undefined {
  const used = new Set<string>()
  /** The calls that the next messages have to answer. */
  const due = new Map<string, { index: number; approvalId?: string }>()
  /** Those that any later message may answer. */
  const running = new Set<string>()
  const unanswered = (): string | undefined => {
    const [id, call] = due.entries().next().value ?? []
    return call && `messages[${call.index}] has the call "${id}", and its result does not follow`
  }
  let hasBegun = false

  for (const [index, { parts, fault }] of messages.entries()) {
    const { role, calls, results, approvals = [] } = parts
    if (fault) return `messages[${index}] ${fault}`
    if (role === 'assistant' && due.size > 0) return unanswered()
    for (const { id, name, byProvider, approvalId } of calls) {
      if (!id || !name) return `messages[${index}] has a call with no id or no name`
      if (due.has(id) || used.has(id)) return `messages[${index}] repeats the call id "${id}"`
      if (!format.takesRepeatedIds) used.add(id)
      if (byProvider) running.add(id)
      else due.set(id, { index, approvalId })
    }
    for (const [id, { approvalId = '' }] of due) if (approvals.includes(approvalId) && due.delete(id)) running.add(id)
    for (const { id, isInterim } of results) {
      if (!due.delete(id) && !running.delete(id)) return `messages[${index}] has a result for "${id}", without its call`
      if (isInterim) running.add(id)
    }
    if ((role === 'user' || role === 'system') && due.size > 0) return unanswered()
    if (role === 'system' && hasBegun && !format.takesSystemAnywhere && isMisplaced(messages, index))
      return `messages[${index}] is a system message that does not stand between the user's turn and the assistant's`
    hasBegun ||= role !== 'system'
  }
  if (messages.length === 0 || (!hasBegun && !format.takesSystemAnywhere)) return 'there is no message to answer'
  return unanswered()
}

/** One with no text only sets the effort, and may stand anywhere. A server tool's result counts as the user's turn. */
function isMisplaced(messages: readonly Checked[], index: number): boolean {
  const [before, own, after] = [-1, 0, 1].map((offset) => messages[index + offset]?.parts)
  const followsReply = before?.role === 'assistant' && before.results.length === 0
  return own?.text !== '' && (followsReply || after?.role === 'user' || after?.role === 'tool')
}
