import type { Detail } from '../../details/detail.js'
import { DetailFinder } from '../../details/find-details.js'
import { ANNOUNCEMENT } from '../../details/rank-passages.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { isToolCall, type Turn, type TurnMessage } from '../../turns/turn.js'
import { BestFirst } from '../recall/best-first.js'
import type { Passage } from '../recall/catalogue.js'
import { RECALL_DEFAULTS } from '../recall/parameters.js'
import { RecallIndex } from '../recall/recall-index.js'
import { intoExcerpts } from './excerpts.js'
import type { Picking } from './quotation.js'

/** People say least, and what they say cannot be had again. A reply to them sums up what the work before it found. */
const SOURCE_WORTH = { person: 1, reply: 0.6, work: 0.45, system: 0.2, tool: 0.3 }
/** A person's message longer than this is mostly pasted. */
const TYPED_TOKENS = 300
/** A call of this size is worth half as much, token for token, as a tiny one. */
const HALF_WORTH_CALL_TOKENS = 200
const CODE_FACTOR = 0.5
/** Words that the history has had before count this much, and new ones up to 1 more. */
const KNOWN_WORDS = 0.3
/** This share of new words among an excerpt's tokens earns half of that 1. */
const HALF_NOVELTY = 0.15
const ANNOUNCEMENT_FACTOR = 0.4
const SPECIFIC = /\d|`/
const SPECIFIC_BONUS = 0.2

/** What an excerpt is worth for each of its tokens, whatever is asked later. */
function lastingWorth({ text, tokens, novelty, isCode, parent: { item, heading } }: Passage, turn: Turn): number {
  const density = novelty / (tokens + heading.tokens / 2)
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

/** Once so many excerpts have not fitted, what room is left is not worth a walk through all of history. */
const MOST_MISFITS = 16
const MATCHES_ALONE = { salienceWeight: 0, nameWeight: 0, recencyWeight: 0 }
const FOR_STEP = { ...MATCHES_ALONE, nameWeight: RECALL_DEFAULTS.nameWeight }
const FOR_DIGEST = { salienceWeight: 0, nameWeight: 0.5, recencyWeight: 0.3 }
/** Without it, the many lines of output that share a question's words crowd out the sentence that answers it. */
const WORTH_IN_RECALL = 3

/** All of the history in its own words, as excerpts that can be ranked for a digest or for a query. */
export class Archive {
  turns = 0
  private readonly index: RecallIndex
  private readonly worths: number[] = []
  // The digest goes to the agent that has seen all of it, and may need a key that it was given.
  private readonly finder = new DetailFinder((text) => text)
  private readonly queue = new BestFirst()

  constructor(countTokens: CountTokens) {
    this.index = new RecallIndex(intoExcerpts, countTokens, RECALL_DEFAULTS)
  }

  add(turn: Turn): void {
    this.turns++
    this.finder.observe(turn)
    for (const excerpt of this.index.add(turn)) this.worths.push(lastingWorth(excerpt, turn))
  }

  details(): Detail[] {
    return this.finder.standing()
  }

  /** What each excerpt is worth when nothing says what will be asked. Like the next two, valid until the next call. */
  forDigest(): Float64Array {
    const scores = this.index.score('', FOR_DIGEST)
    for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + (this.worths[at] ?? 0)
    return scores
  }

  /** Above 0 only where the excerpt, or what stands near it, matches the query. */
  forRequest(query: string): Float64Array {
    const scores = this.index.score(query, MATCHES_ALONE)
    for (let at = 0; at < scores.length; at++)
      scores[at] = (scores[at] ?? 0) * (1 + WORTH_IN_RECALL * (this.worths[at] ?? 0))
    return scores
  }

  /** A step seldom names what the next one needs, so the names that the agent keeps using count as well. */
  forStep(query: string): Float64Array {
    return this.index.score(query, FOR_STEP)
  }

  /** Takes the best excerpts that are wanted, until the room is full. */
  fill(picking: Picking, scores: Float64Array, room: number, isWanted: (excerpt: Passage) => boolean): void {
    this.queue.reset(scores, 0)
    for (let misfits = 0; misfits < MOST_MISFITS; ) {
      const excerpt = this.index.passages[this.queue.next() ?? -1]
      if (!excerpt || !((scores[excerpt.index] ?? 0) > 0)) return
      if (isWanted(excerpt) && !picking.take(excerpt, room)) misfits++
    }
  }
}
