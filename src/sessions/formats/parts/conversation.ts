import type { Compaction, Role } from '../../session.js'
import type { Draft } from '../format.js'

type DraftMessage = Draft['messages'][number]
type DraftCall = NonNullable<DraftMessage['toolCalls']>[number]

export interface Call {
  id?: string
  name?: string
  args?: unknown
}

export type Details = Pick<DraftMessage, 'id' | 'at' | 'speaker'>

/** Gathers what a transcript spreads over many records into whole messages. Those with nothing in them are left out. */
export class Conversation {
  private readonly messages: DraftMessage[] = []
  private readonly compactions: Compaction[] = []
  private readonly replies = new Map<unknown, DraftMessage>()
  /** The unanswered calls of each reply, the newest reply first. */
  private unanswered: DraftCall[][] = []

  get length(): number {
    return this.messages.length
  }

  say(role: Role, content: string, details: Details = {}): void {
    if (content.trim() !== '') this.messages.push({ role, content, ...known(details) })
  }

  /** Parts with the same `key` make one reply, which stands where the first of them did. */
  reply(part: { key?: unknown; text?: string; calls?: Call[] }, details: Details = {}): void {
    const { key, text = '', calls = [] } = part
    if (text.trim() === '' && calls.length === 0) return
    let reply = this.replies.get(key)
    if (!reply) {
      reply = { role: 'assistant', content: '', ...known(details) }
      this.messages.push(reply)
      if (key !== undefined) this.replies.set(key, reply)
    }
    if (text.trim() !== '') reply.content += reply.content === '' ? text : `\n\n${text}`
    if (calls.length === 0) return
    reply.toolCalls ??= []
    reply.toolCalls.push(...calls.map((call) => ({ ...known(call), name: call.name ?? 'tool' })))
    const { toolCalls } = reply
    this.unanswered = [toolCalls, ...this.unanswered.filter((other) => other !== toolCalls && other.some(isOpen))]
  }

  /**
   * Ids repeat, so a result goes to the latest reply that still waits for it. One without an id can only answer
   * the last reply that made calls. One that answers nothing is kept as the harness's text.
   */
  answer(to: Call, result: string, details: Details = {}): void {
    const open = (to.id === undefined ? (this.unanswered[0] ?? []) : this.unanswered.flat()).filter(isOpen)
    const call =
      to.id === undefined
        ? open.find(({ name }) => to.name === undefined || name === to.name)
        : (open.find(({ id }) => id === to.id) ?? this.unanswered[0]?.find((c) => isOpen(c) && c.id === undefined))
    if (call) call.result = result
    else this.say('system', result, details)
  }

  /** `keptFrom` is the conversation's length just before the first message that was kept. */
  compact(summary: string | undefined, keptFrom?: number): void {
    const after = this.cite(this.length - 1)
    if (after !== undefined) {
      const kept = keptFrom === undefined ? undefined : this.cite(keptFrom)
      this.compactions.push({ after, ...known({ summary: summary || undefined, keptFrom: kept }) })
    } else {
      // The file continues an earlier one, and the summary is all that it has of that history.
      this.say('system', summary ?? '')
    }
  }

  toDraft(head: Pick<Draft, 'id' | 'system'> = {}): Draft {
    const { messages, compactions } = this
    const system = head.system || undefined
    return { ...known({ ...head, system }), messages, ...(compactions.length > 0 && { compactions }) }
  }

  private cite(index: number): string | undefined {
    const message = this.messages[index]
    if (message) message.id ??= `m${index + 1}`
    return message?.id
  }
}

function isOpen(call: DraftCall): boolean {
  return call.result === undefined
}

function known<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<T>
}
