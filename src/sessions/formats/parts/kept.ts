import { groupBy } from '../../../support/collections.js'
import type { DraftCall, DraftMessage } from '../format.js'

/** What one record of a transcript added to a message. */
export interface Piece {
  source: unknown
  message: DraftMessage
  text: string
  calls: DraftCall[]
}

interface Kept {
  /** The index of the first kept message, where all from there on is kept and nothing else. */
  tailFrom?: number
  /** Otherwise, the messages and calls that are kept whole. */
  items?: (DraftMessage | DraftCall)[]
  /** The kept texts of replies that are kept only in part. */
  fragments?: string[]
}

/** Agents name the records that they keep, and a reply is spread over several. */
export function whatIsKept(
  messages: readonly DraftMessage[],
  pieces: readonly Piece[],
  sources: ReadonlySet<unknown>,
  asTail = false,
): Kept {
  const isKept = ({ source }: Piece): boolean => sources.has(source)
  const touched = new Set(pieces.filter(isKept).map(({ message }) => message))
  if (touched.size === 0) return {}
  const ofTouched = pieces.filter(({ message }) => touched.has(message))
  const tailFrom = messages.length - touched.size
  const isTail = ofTouched.every(isKept) && messages.slice(tailFrom).every((message) => touched.has(message))
  if (asTail && isTail) return { tailFrom }

  const items: Kept['items'] = []
  const fragments: string[] = []
  for (const [message, own] of groupBy(ofTouched, (piece) => piece.message)) {
    const kept = own.filter(isKept)
    if (own.every((piece) => isKept(piece) || piece.text.trim() === '')) items.push(message)
    else fragments.push(...kept.map(({ text }) => text))
    items.push(...kept.flatMap(({ calls }) => calls))
  }
  return { items, fragments }
}
