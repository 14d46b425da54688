import { memoizeWeakly } from '../support/collections.js'
import { wordsOfItem } from '../turns/timeline.js'
import type { TurnMessage, TurnToolCall } from '../turns/turn.js'

/** One summarizer call of a replay. */
export interface SummaryCall {
  turn: number
  request: string
  reply: string
}

/** So much of the start or the end of a text does not turn up in a request by chance. */
const SAMPLE_LENGTH = 40
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** Users' code often sends its history as JSON, in which "\n" glues a letter to the next word, and "é" may be a number. */
const formsOf = memoizeWeakly(({ request }: SummaryCall): string[] => {
  const decoded = request.replace(/\\+(?:u([0-9a-f]{4})|([nrt"']))/gi, (_, code?: string, letter = '') =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
  )
  return decoded === request ? [request] : [request, decoded]
})

export function wasSent(call: SummaryCall | undefined, isThere: (request: string) => boolean): boolean {
  return call !== undefined && formsOf(call).some(isThere)
}

export function hasSomeOf(text: string, request: string): boolean {
  return request.includes(text.slice(0, SAMPLE_LENGTH)) || request.includes(text.slice(-SAMPLE_LENGTH))
}

/** The calls, counted from 1, that were sent some of an item, or else its detail. */
export function callsShown(
  item: TurnMessage | TurnToolCall,
  calls: readonly SummaryCall[],
  hasDetail: (request: string) => boolean,
): number[] {
  const isThere = (request: string): boolean =>
    wordsOfItem(item).some((part) => hasSomeOf(part, request)) || hasDetail(request)
  // The call just before a turn can have that turn's pending message.
  return calls.flatMap((call, index) => (call.turn + 1 >= item.turn && wasSent(call, isThere) ? index + 1 : []))
}
