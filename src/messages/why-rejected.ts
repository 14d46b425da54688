import { isFields } from '../support/fields.js'
import type { MessageFormat, Parts } from './message-format.js'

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
  if (!isFields(message)) return { parts: format.partsOf({ content: '' }), fault: 'is not an object' }
  return { parts: format.partsOf(message), fault: format.faultOf(message) }
}

export function faultInOrder(format: MessageFormat, messages: readonly Checked[]): string | undefined {
  const used = new Set<string>()
  const byProvider = new Set<string>()
  const open = new Map<string, number>()
  const unanswered = (): string | undefined => {
    const [id, index] = open.entries().next().value ?? []
    return id === undefined ? undefined : `messages[${index}] has the call "${id}", and its result does not follow`
  }
  let hasBegun = false

  for (const [index, { parts, fault }] of messages.entries()) {
    const { role, calls, results } = parts
    if (fault) return `messages[${index}] ${fault}`
    if (role === 'assistant' && open.size > 0) return unanswered()
    for (const call of calls) {
      if (!call.id || !call.name) return `messages[${index}] has a call with no id or no name`
      if (open.has(call.id) || used.has(call.id)) return `messages[${index}] repeats the call id "${call.id}"`
      if (!format.takesRepeatedIds) used.add(call.id)
      if (call.byProvider) byProvider.add(call.id)
      else open.set(call.id, index)
    }
    for (const { id } of results) {
      if (!open.delete(id) && !byProvider.delete(id))
        return `messages[${index}] has a result for "${id}", without its call`
    }
    if ((role === 'user' || role === 'system') && open.size > 0) return unanswered()
    if (role === 'system' && hasBegun && !format.takesLaterSystem)
      return `messages[${index}] is a system message within the conversation`
    hasBegun ||= role !== 'system'
  }
  if (messages.length === 0 || (!hasBegun && !format.takesLaterSystem)) return 'there is no message to answer'
  return unanswered()
}
