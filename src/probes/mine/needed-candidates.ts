import { literalOf } from '../../scoring/retention.js'
import { NEEDED } from '../../sessions/session.js'
import { memoize } from '../../support/collections.js'
import { normalise, words } from '../../text/normalise.js'
import { STOP_WORDS } from '../../text/words.js'
import { isToolCall, type Turn } from '../../turns/turn.js'
import { RECENT_TURNS, type SessionIndex, type SessionItem } from '../session-index.js'
import { findValues, isTyped, type OwnValues, proseOf, type Value } from './find-values.js'
import type { Candidate } from './pick-spread.js'

/** `payload` is the text of a file or a patch; `argument` is a command, a path or a search. */
interface Use extends Pick<Value, 'kind' | 'text'> {
  place: 'reply' | 'argument' | 'payload'
}

const QUOTED = /["`]([^"`\n]{15,100})["`]/g
const ERROR_WORDS = /\b(?:error|failed|cannot|not found|undefined|denied|invalid|unexpected|refused|timed out)\b/i
const SERIAL = /^\d{9,}$/
const LONGEST_ARGUMENT = 400
/** Older than this, a detail is out of any usual window, and more age says nothing new. */
const OLD_TOKENS = 32_000

/** Every moment at which the agent used a value that it could only have had from older history. */
export function neededCandidates(index: SessionIndex, own: OwnValues, system: string): Candidate[] {
  const alwaysKnown = normalise([system, ...new Set(index.items.filter(isToolCall).flatMap(vocabularyOf))].join('\n'))
  const normalised = memoize(normalise)
  const candidates: Candidate[] = []
  for (const using of index.turns.slice(RECENT_TURNS + 1)) {
    const turn = using.index - 1
    const taken = new Set<string>()
    for (const use of usesIn(using)) {
      const key = normalised(use.text)
      if (taken.has(key)) continue
      const mentions = index.mentions(key)
      const [first] = mentions
      const last = mentions.findLast((item) => item.turn <= turn)
      if (!first || !last || last.turn > turn - RECENT_TURNS || !isWorthKeeping(use, first, own)) continue
      taken.add(key)

      const told = using.messages.filter(({ role }) => role !== 'assistant').map(index.said)
      const atHand = [alwaysKnown, normalised(index.queries[using.index] ?? ''), index.recent(turn), ...told]
      if (atHand.some((text) => text.includes(key))) continue
      const probe = { kind: NEEDED, answers: [use.text], evidence: [index.idOf(first)], after: index.endOf(turn) }
      if (!literalOf({ id: '', ...probe }, index.said(first), () => [])) continue

      const age = Math.log2(1 + Math.min(OLD_TOKENS, index.tokensSince(last, turn)))
      const worth = age + (own.isDiscussed(use) ? 2 : 0) + (use.place === 'payload' ? 0 : 1)
      candidates.push({
        probe,
        key: normalised(lastSegment(use)),
        sort: use.kind,
        turn,
        lastSeen: last.position,
        worth,
      })
    }
  }
  return candidates
}

function isWorthKeeping(use: Use, first: SessionItem, own: OwnValues): boolean {
  const { kind, text, place } = use
  // Another spelling of the same words, such as a phrase that reads like a path, is a coincidence.
  if (!first.text.includes(lastSegment(use))) return false
  const fromUser = !isToolCall(first) && first.role === 'user'
  switch (kind) {
    case 'name':
      // In a patch or a command, the name of a test only marks a place.
      if (place !== 'reply' && /^test/i.test(text)) return false
      if (own.isDeclared(text))
        return text.length >= 10 && (place !== 'payload' || own.isMadeHere(text) || own.isDiscussed(use))
      // A phrase such as in_progress or end-to-end is English, not a name.
      if (text.split(/[_-]/).some((part) => STOP_WORDS.has(part))) return false
      return (
        place !== 'payload' && own.isDiscussed(use) && (isTyped(first) || (place === 'argument' && /[_-]/.test(text)))
      )
    case 'error':
      return isToolCall(first) && words(text).length >= 3
    case 'number':
      // A round or short number turns up again by chance, and one in an argument is mostly a line or a limit.
      return (
        place === 'reply' &&
        text.replace(/\D/g, '').replace(/^0+|0+$/g, '').length >= 4 &&
        (fromUser || !SERIAL.test(text))
      )
    case 'amount':
      return place === 'reply' && /[1-9].*[1-9]/.test(text)
    case 'person':
      return place === 'reply' && fromUser
    case 'time':
    case 'date':
      // In a log or a table, every time and date turns up.
      return place !== 'payload' && fromUser
    case 'file':
      return place !== 'payload' || (own.isDiscussed(use) && /[_-]/.test(text))
    case 'module':
      return place !== 'payload' || own.isDiscussed(use)
    default:
      return place !== 'payload'
  }
}

/** A file is the same detail however much of its path is written. */
function lastSegment({ kind, text }: Use): string {
  return kind === 'file' ? text.slice(text.lastIndexOf('/') + 1) : text
}

function usesIn({ messages, toolCalls }: Turn): Use[] {
  const replies = messages.filter(({ role }) => role === 'assistant').map(({ content }) => proseOf(content))
  const args = toolCalls.flatMap((call) => leavesOf(call.args))
  const isArgument = (text: string): boolean => text.length <= LONGEST_ARGUMENT && !text.trim().includes('\n')
  return [
    ...replies.flatMap((text) => usesOf(text, 'reply')),
    ...args.flatMap((text) => usesOf(text, isArgument(text) ? 'argument' : 'payload')),
  ]
}

function usesOf(text: string, place: Use['place']): Use[] {
  const quoted = place === 'reply' ? [...text.matchAll(QUOTED)].map(([, quote = '']) => quote) : []
  return [
    ...quoted.filter((quote) => ERROR_WORDS.test(quote)).map((quote): Use => ({ kind: 'error', text: quote, place })),
    ...findValues(text).map((value) => ({ kind: value.kind, text: value.text, place })),
  ]
}

function leavesOf(args: unknown): string[] {
  if (typeof args === 'string') return [args]
  return typeof args === 'object' && args !== null ? Object.values(args).flatMap(leavesOf) : []
}

/** Tool names and argument keys come with the tools' definitions. */
function vocabularyOf({ tool, args }: { tool: string; args?: unknown }): string[] {
  return [tool, ...(typeof args === 'object' && args !== null ? Object.keys(args) : [])]
}
