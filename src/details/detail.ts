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
  /** How much a user would mind its loss, from 0 to 1. */
  readonly weight: number
}

export function isUsers({ item }: Detail): boolean {
  return !isToolCall(item) && item.role === 'user'
}

export type Reading = Pick<Detail, 'kind' | 'weight'>

/** A detail as it was found, with what bears on whether it and others still stand. */
export interface Found extends Detail {
  /** How it counts until the agent ends its reply. After that it stands only if it has a `weight`. */
  readonly whileOpen?: Reading
  readonly revision?: Revision
}

/** Words that say that something earlier no longer holds. */
export interface Revision {
  readonly words: string
  /** A release ends any instruction, a permission only one that forbids, and a change only what is no instruction. */
  readonly by: 'release' | 'permission' | 'change'
}

/** A message, and its words with any secret masked. */
export interface Said {
  readonly item: TurnMessage
  readonly words: string
}

/** Gives the text with whatever must not be shown replaced. */
export type Mask = (text: string) => string
