import type { Fields } from '../sessions/formats/parts/fields.js'
import type { Role } from '../sessions/session.js'

export type FormatName = 'openai' | 'anthropic' | 'ai-sdk'

/** One element of a provider's array. */
export type ProviderMessage = Fields

export interface CallPart {
  id: string
  name: string
  args?: unknown
  /** The provider ran it, so no later message has to answer it. */
  byProvider?: boolean
}

export interface ResultPart {
  id: string
  text: string
}

/** What one message of an array holds. */
export interface Parts {
  /** `tool` where it holds nothing but results. */
  role: Role | 'tool'
  /** An image or a file stands as `[image]` or `[file]`. Thinking is left out. */
  text: string
  calls: CallPart[]
  results: ResultPart[]
}

export type AnsweredCall = CallPart & { args: Fields; result: string }

/** All that differs between providers' arrays. No method changes what it is given. */
export interface MessageFormat {
  name: FormatName
  say(role: Role, text: string): ProviderMessage
  /** A reply with at least one call, and then the results. `text` may be empty. */
  callTools(text: string, calls: readonly AnsweredCall[]): ProviderMessage[]
  partsOf(message: ProviderMessage): Parts
  /** A copy in which the result of one call is `text`. */
  withResult(message: ProviderMessage, id: string, text: string): ProviderMessage
  /** Why the provider would reject the message wherever it stood, as the end of a sentence about it. */
  faultOf(message: ProviderMessage): string | undefined
  /** It takes a system message after the conversation has begun. */
  takesLaterSystem: boolean
  /** Every host of the API takes a conversation that the assistant opens. Where only some do, we write none, and report none. */
  takesAssistantFirst: boolean
  /** It takes a call's id again once that call is answered. */
  takesRepeatedIds: boolean
}
