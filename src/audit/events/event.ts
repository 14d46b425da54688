import type { Detail } from '../../details/detail.js'
import type { HistoryItem } from '../history.js'

export const EVENT_KINDS = ['invented', 'redone', 'restated', 'loop'] as const
export type EventKind = (typeof EVENT_KINDS)[number]

/** Something that went wrong in a summary, or after one. */
export interface FoundEvent {
  kind: EventKind
  /** The number of the compaction. */
  compaction: number
  /** The words of the summary, the call or the message. A loop has none, and is described. */
  text: string
  /** Why it is an event, as a sentence. */
  reason: string
  /** Where it happened, unless that was in the summary. */
  item?: HistoryItem
  /** What it repeats. */
  earlier?: HistoryItem
  /** Which detail of the earlier message, since one message can hold several. */
  detail?: Detail
}
