import { isToolCall, type TurnMessage, type TurnToolCall } from '../turns/turn.js'

export const DETAIL_KINDS = ['instruction', 'decision', 'rejected', 'open-task', 'done', 'fact'] as const
export type DetailKind = (typeof DETAIL_KINDS)[number]

export const LONGEST_DETAIL = 500

/** Something said or done in a session that its user would mind the agent forgetting. */
export interface Detail {
  readonly kind: DetailKind
  /** The session's own words, readable by themselves, in at most `LONGEST_DETAIL` characters. */
  readonly text: string
  /** The part of `text` that a summary has to keep. The rest leads in to it, or elaborates. */
  readonly point: string
  /** The message or tool call that says it. */
  readonly item: TurnMessage | TurnToolCall
  /** Where it stands among the details of a message, from 0. */
  readonly place?: number
  /** How much a user would mind its loss, from 0 to 1. */
  readonly weight: number
}

export function isUsers({ item }: Detail): boolean {
  return !isToolCall(item) && item.role === 'user'
}

/** Gives the text with whatever must not be shown replaced. */
export type Mask = (text: string) => string
