import type { SessionItem } from '../session-index.js'

/** A place where the session ties a value to a subject. */
export interface Fact {
  item: SessionItem
  value: string
  /** The words that say what the value is, and from which the cues are taken. */
  subject: string
  question: string
  /** The question reads as a person would ask it, and not as a sentence with a hole. */
  natural?: boolean
  /** Facts of one sort and subject compete: the newest is right, and the others are stale. */
  sort: string
  /** Higher is better. */
  worth: number
}
