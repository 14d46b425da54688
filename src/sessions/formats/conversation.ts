import { blocksOf, type ContentCall, isResult, resultTextOf } from '../../messages/content.js'
import { groupBy } from '../../support/collections.js'
import { type Fields, stringOf } from '../../support/fields.js'
import { UniqueIds } from '../check-session.js'
import type { Role } from '../session.js'
import type { Draft, DraftCall, DraftCompaction, DraftMessage } from './format.js'
import { splitWrappers } from './user-text.js'

/** What one record of a transcript added to a message. */
interface Contribution {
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
function whatIsKept(
  messages: readonly DraftMessage[],
  contributions: readonly Contribution[],
  sources: ReadonlySet<unknown>,
  asTail = false,
): Kept {
  const isKept = ({ source }: Contribution): boolean => sources.has(source)
  const touched = new Set(contributions.filter(isKept).map(({ message }) => message))
  if (touched.size === 0) return {}
  const ofTouched = contributions.filter(({ message }) => touched.has(message))
  const tailFrom = messages.length - touched.size
  const isTail = ofTouched.every(isKept) && messages.slice(tailFrom).every((message) => touched.has(message))
  if (asTail && isTail) return { tailFrom }

  const items: Kept['items'] = []
  const fragments: string[] = []
  for (const [message, own] of groupBy(ofTouched, (one) => one.message)) {
    const kept = own.filter(isKept)
    if (own.every((one) => isKept(one) || one.text.trim() === '')) items.push(message)
    else for (const { text } of kept) fragments.push(text)
    for (const call of kept.flatMap(({ calls }) => calls)) items.push(call)
  }
  return { items, fragments }
}

export type Details = Pick<DraftMessage, 'id' | 'at' | 'speaker'>

/** What an agent had beside a summary. */
export interface Beside {
  /** The conversation's length just before the first message of a kept tail. */
  keptFrom?: number
  /** The records that it kept word for word, as they were given to `source`. */
  keptSources?: ReadonlySet<unknown>
  /** Where those are just the newest messages, record them as a tail. */
  asTail?: boolean
  putBack?: string[]
  unseenTokens?: number
}

/** Gathers what a transcript spreads over many records into whole messages. Those with nothing in them are left out. */
export class Conversation {
  /** The record that is being read, for formats whose compactions name the records that they keep. */
  source: unknown
  private readonly messages: DraftMessage[] = []
  private readonly contributions: Contribution[] = []
  private readonly compactions: DraftCompaction[] = []
  private readonly trims: DraftCompaction[] = []
  private readonly replies = new Map<unknown, DraftMessage>()
  /** The unanswered calls of each reply, the newest reply first. */
  private unanswered: DraftCall[][] = []

  get length(): number {
    return this.messages.length
  }

  say(role: Role, content: string, details: Details = {}): void {
    if (content.trim() === '') return
    const message = { role, content, ...details }
    this.messages.push(message)
    this.contributions.push({ source: this.source, message, text: content, calls: [] })
  }

  /** A person's message, less what a harness wrapped around it. */
  prompt(text: string, details: Details = {}): void {
    for (const said of splitWrappers(text)) this.say(said.from, said.text, details)
  }

  /** Parts with the same `key` make one reply, which stands where the first of them did. */
  reply(part: { key?: unknown; text?: string; calls?: ContentCall[] }, details: Details = {}): void {
    const { key, text = '', calls = [] } = part
    if (text.trim() === '' && calls.length === 0) return
    let reply = this.replies.get(key)
    if (!reply) {
      reply = { role: 'assistant', content: '', ...details }
      this.messages.push(reply)
      if (key !== undefined) this.replies.set(key, reply)
    }
    if (text.trim() !== '') reply.content += reply.content === '' ? text : `\n\n${text}`
    const named = calls.map((call) => ({ ...call, name: call.name ?? 'tool' }))
    this.contributions.push({ source: this.source, message: reply, text, calls: named })
    if (calls.length === 0) return
    reply.toolCalls ??= []
    for (const call of named) reply.toolCalls.push(call)
    const { toolCalls } = reply
    this.unanswered = [toolCalls, ...this.unanswered.filter((other) => other !== toolCalls && other.some(isOpen))]
  }

  /**
   * Ids repeat, so a result goes to the latest reply that still waits for it. One without an id can only answer
   * the last reply that made calls. One that answers nothing is kept as the harness's text.
   */
  answer(to: ContentCall, result: string, details: Details = {}): void {
    const open = (to.id === undefined ? (this.unanswered[0] ?? []) : this.unanswered.flat()).filter(isOpen)
    const call =
      to.id === undefined
        ? open.find(({ name }) => to.name === undefined || name === to.name)
        : (open.find(({ id }) => id === to.id) ?? this.unanswered[0]?.find((c) => isOpen(c) && c.id === undefined))
    if (call) call.result = result
    else this.say('system', result, details)
  }

  /** Whether the call of this id, or with none any call, has no result yet. */
  awaits(id: unknown): boolean {
    return this.unanswered.flat().some((call) => isOpen(call) && (id === undefined || call.id === id))
  }

  compact(summary: string | undefined, beside: Beside = {}): void {
    const after = this.cite(this.length - 1)
    if (after === undefined) {
      // The file continues an earlier one, and this is all that it has of that history.
      for (const text of [...(beside.putBack ?? []), summary ?? '']) this.say('system', text)
      return
    }
    const held = beside.keptSources && whatIsKept(this.messages, this.contributions, beside.keptSources, beside.asTail)
    const tail = held?.tailFrom ?? beside.keptFrom
    const putBack = [...(held?.fragments ?? []), ...(beside.putBack ?? [])].filter((text) => text.trim() !== '')
    const keptFrom = tail === undefined ? undefined : this.cite(tail)
    const { unseenTokens } = beside
    this.compactions.push({ after, summary, keptFrom, kept: held?.items, putBack: putBack.join('\n\n'), unseenTokens })
  }

  /** The agent dropped all but these records, and wrote no summary. */
  trim(keptSources: ReadonlySet<unknown>): void {
    const after = this.cite(this.length - 1)
    const { tailFrom, items } = whatIsKept(this.messages, this.contributions, keptSources, true)
    const keptFrom = tailFrom === undefined ? undefined : this.cite(tailFrom)
    if (after !== undefined) this.trims.push({ after, keptFrom, kept: items })
  }

  toDraft(head: Pick<Draft, 'id' | 'system'> = {}): Draft {
    return { ...head, messages: this.messages, compactions: this.compactions, trims: this.trims }
  }

  private cite(index: number): string | undefined {
    const message = this.messages[index]
    if (!message) return undefined
    // A chat log's own ids can repeat, or look like ours.
    const ids = this.messages.map(({ id }) => id?.trim())
    if (!ids[index] || ids.indexOf(ids[index]) < index) message.id = new UniqueIds(ids).fresh(`m${index + 1}`)
    return message.id?.trim()
  }
}

function isOpen(call: DraftCall): boolean {
  return call.result === undefined
}

/** Gives each result block to its call. */
export function addResults(conversation: Conversation, content: unknown, { at }: Details): void {
  for (const block of blocksOf(content).filter(isResult)) {
    const to = { id: stringOf(block.tool_use_id), name: stringOf(block.name) }
    conversation.answer(to, resultTextOf(block.content), { at })
  }
}

/**
 * Anthropic's API compacts within a reply: a `compaction` block stands for all that comes before it. This records each
 * one, and hands `add` the content between them.
 */
export function addAroundCompactions(
  conversation: Conversation,
  content: unknown,
  add: (part: unknown, isLast: boolean) => void,
): void {
  const blocks = blocksOf(content)
  if (!blocks.some(isCompaction)) {
    add(content, true)
    return
  }
  let part: Fields[] = []
  for (const block of blocks) {
    if (!isCompaction(block)) part.push(block)
    // With neither, the compaction failed and the server ignores it.
    else if (block.content || block.encrypted_content) {
      add(part, false)
      part = []
      conversation.compact(stringOf(block.content))
    }
  }
  add(part, true)
}

function isCompaction(block: Fields): boolean {
  return block.type === 'compaction'
}
