import { isToolCall, type Turn, type TurnMessage } from '../../turns/turn.js'
import type { Passage } from '../recall/catalogue.js'

/** People say least, and what they say cannot be had again. A reply to them sums up what the work before it found. */
const SOURCE_WORTH = { person: 1, reply: 0.6, work: 0.45, system: 0.2, tool: 0.3 }
/** A person's message longer than this is mostly pasted. */
const TYPED_TOKENS = 300
/** A call of this size is worth half as much, token for token, as a tiny one. */
const HALF_WORTH_CALL_TOKENS = 200
const CODE_FACTOR = 0.5
/** Words that the history has had before count this much, and new ones up to 1 more. */
const KNOWN_WORDS = 0.3
/** So many new words for each token earn a half. */
const HALF_NOVELTY = 0.15
/** What the agent is about to do shows in its next call. */
const ANNOUNCEMENT = /^(?:(?:now|next|first|good|great|ok(?:ay)?)\W+)?(?:let me|let['’]s|I['’]ll|I need to)\b/i
const ANNOUNCEMENT_FACTOR = 0.4
const SPECIFIC = /\d|`/
const SPECIFIC_BONUS = 0.2

/** What an excerpt is worth for each of its tokens, whatever is asked later. `novelty` counts its new words. */
export function lastingWorth(
  { text, tokens, entry: { item, heading } }: Passage,
  { novelty, isCode, turn }: { novelty: number; isCode: boolean; turn: Turn },
): number {
  const density = novelty / (tokens + (heading?.tokens ?? 0) / 2)
  const news = KNOWN_WORDS + density / (density + HALF_NOVELTY)
  if (isToolCall(item)) return (SOURCE_WORTH.tool * news) / (1 + Math.sqrt(item.tokens / HALF_WORTH_CALL_TOKENS))
  const announces = item.role === 'assistant' && turn.toolCalls.length > 0 && ANNOUNCEMENT.test(text)
  const form = isCode ? CODE_FACTOR : announces ? ANNOUNCEMENT_FACTOR : 1
  return speakerWorth(item, turn) * form * (news + (SPECIFIC.test(text) ? SPECIFIC_BONUS : 0))
}

function speakerWorth({ role, text, tokens }: TurnMessage, turn: Turn): number {
  if (role === 'system') return SOURCE_WORTH.system
  // A speaker with a name is a person, whichever role a recording gives them.
  if (role === 'user' || !text.startsWith(`${role}:`))
    return SOURCE_WORTH.person * Math.min(1, (TYPED_TOKENS / tokens) ** 0.4)
  return turn.toolCalls.length > 0 ? SOURCE_WORTH.work : SOURCE_WORTH.reply
}
