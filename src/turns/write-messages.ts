import { type AnsweredCall, type MessageFormat, type ProviderMessage, say } from '../messages/message-format.js'
import { isFields } from '../support/fields.js'
import { isToolCall, type Turn, type TurnMessage, type TurnToolCall } from './turn.js'

// Providers reject a call with no result, a message with no text, and (some) a conversation that the assistant opens.
const NO_RESULT = '[no result]'
const NO_TEXT = '[no text]'
export const OPENING = '[start of conversation]'

/** A message and its calls, as the elements of an array that have to stay together. */
export interface Written {
  message: TurnMessage
  calls: TurnToolCall[]
  /** The date line with which its text starts, on the first message of a day. */
  dateLine?: string
  messages: ProviderMessage[]
}

/** Turns into a provider's messages, one after another. Whatever the session, what it has written is a valid request. */
export class MessageWriter {
  private shownDate: string | undefined
  private hasBegun = false

  constructor(private readonly format: MessageFormat) {}

  /** `items` are whole turns, or any run of them that keeps each message with its calls. */
  write(items: Turn['items']): Written[] {
    const groups: Pick<Written, 'message' | 'calls'>[] = []
    for (const item of items) {
      if (isToolCall(item)) groups.at(-1)?.calls.push(item)
      else groups.push({ message: item, calls: [] })
    }
    return groups.map(({ message, calls }) => this.writeOne(message, calls))
  }

  private writeOne(message: TurnMessage, calls: TurnToolCall[]): Written {
    const { format } = this
    const dateLine = message.dateLine === this.shownDate ? undefined : message.dateLine
    this.shownDate = message.dateLine ?? this.shownDate
    const text = (dateLine ?? '') + withSpeaker(message)
    // What a harness puts into a conversation reaches the model as the user's, and only the system prompt as the system's.
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const messages: ProviderMessage[] = []
    if (!this.hasBegun && role === 'assistant' && !format.takesAssistantFirst) messages.push(say('user', OPENING))
    this.hasBegun = true
    if (role === 'user' || calls.length === 0) messages.push(say(role, text.trim() ? text : NO_TEXT))
    const called = calls.length > 0 ? format.callTools(role === 'user' ? '' : text, calls.map(answered)) : []
    return { message, calls, dateLine, messages: [...messages, ...called] }
  }
}

export function writeMessages(format: MessageFormat, turns: readonly Turn[], system?: string): ProviderMessage[] {
  const written = new MessageWriter(format).write(turns.flatMap(({ items }) => items))
  return [...(system ? [say('system', system)] : []), ...written.flatMap(({ messages }) => messages)]
}

/** Made from the position, since a session's own ids can repeat, or mark evidence. */
function callId({ position }: TurnToolCall): string {
  return `call_${position}`
}

/** Only OpenAI has a field for the speaker, and it takes few names. */
function withSpeaker({ role, content, text }: TurnMessage): string {
  return text.startsWith(`${role}: `) ? content : text.slice(0, -1)
}

function answered(call: TurnToolCall): AnsweredCall {
  const { tool, args, result = NO_RESULT } = call
  return {
    id: callId(call),
    name: tool.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool',
    args: isFields(args) ? args : args === undefined || args === null ? {} : { input: args },
    result,
  }
}
