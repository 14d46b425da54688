import type { Fields } from '../support/fields.js'

/** `user` is a person; `system` is text that the agent's harness put in. */
export type Role = 'user' | 'assistant' | 'system'

export type FormatName = 'openai' | 'anthropic' | 'ai-sdk'

/** One element of a provider's array. */
export type ProviderMessage = Fields

export interface CallPart {
  id: string
  name: string
  args?: unknown
  /** The provider ran it, so no later message has to answer it. */
  byProvider?: boolean
  /** The provider's own call whose code made this one. */
  parentId?: string
  /** The id under which the user is asked to allow it. */
  approvalId?: string
}

export interface ResultPart {
  id: string
  text: string
  /** The call is still running, and a later message may have another result for it. */
  isInterim?: boolean
}

/** What one message of an array holds. */
export interface Parts {
  /** `tool` where it holds nothing but results. */
  role: Role | 'tool'
  /** An image or a file stands as `[image]` or `[file]`. Thinking is left out. */
  text: string
  calls: CallPart[]
  results: ResultPart[]
  /** The approvals that it grants or denies. The SDK then supplies the results of their calls. */
  approvals?: string[]
}

export type AnsweredCall = CallPart & { args: Fields; result: string }

/** All that differs between providers' arrays. No method changes what it is given. */
export interface MessageFormat {
  name: FormatName
  /** A reply with at least one call, and then the results. `text` may be empty. */
  callTools(text: string, calls: readonly AnsweredCall[]): ProviderMessage[]
  /** A copy in which the result of one call is `text`. */
  withResult(message: ProviderMessage, id: string, text: string): ProviderMessage
  /** Why the provider would reject the message wherever it stood, as the end of a sentence about it. */
  faultOf(message: ProviderMessage): string | undefined
  /** Otherwise a later system message has to stand between the user's turn and the assistant's. */
  takesSystemAnywhere: boolean
  /** Every model takes a user message straight after a result. Mistral's do not. */
  takesUserAfterResult: boolean
  /** Every host of the API takes a conversation that the assistant opens. Where only some do, we write none, and report none. */
  takesAssistantFirst: boolean
  /** It takes a call's id again once that call is answered. */
  takesRepeatedIds: boolean
}

/** Plain text, which every format writes alike. */
export function say<R extends string>(role: R, content: string): { role: R; content: string } {
  return { role, content }
}
