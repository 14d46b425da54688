import { blocksOf, callsOf } from '../../messages/content.js'
import type { Fields } from '../../support/fields.js'
import { ChatReader } from '../formats/chat-messages.js'
import { type Draft, type ImportContext, warnOfUnread } from '../formats/format.js'
import { withHarnessRoles } from '../formats/harness-roles.js'
import { isAlike, type Link, type ModelCall, pieceAt } from './link-calls.js'
import type { MessagePiece } from './pieces.js'

/** A message of the session. `source` is its own, and outlasts being split into a person's text and a harness's. */
type Said = { role?: unknown; content?: unknown; at?: number; source: symbol }

/** Where history was replaced. With no summary it is a trim. */
type Cut = { cut: { summary?: string; putBack: string[]; kept: Set<symbol> } }

/** What a piece of a call's context is in the session: a message, or text that stands in place of history. */
type Held = Said | string | undefined

/** Says that messages were left out, and tells nothing of them. */
const TRIM_NOTICE = /^(?![\s\S]*summar)(?=[\s\S]{0,400}$)[\s\S]*\b(removed|omitted|truncated|trimmed)\b/i

/** A summary is named as one at its start. Retrieved text may have the word anywhere. */
const SUMMARY_HEAD = /^[\s\S]{0,200}summar/i

/** Makes one session of calls that each go on from the one before. */
export function joinCalls(chain: readonly ModelCall[], context: ImportContext): Draft {
  const history = new JoinedHistory()
  for (const [index, call] of chain.entries()) history.add(call, index > 0 ? call.link : undefined)
  const reader = new ChatReader()
  const { conversation } = reader
  for (const record of withHarnessRoles(history.records)) {
    const { cut } = record as Partial<Cut>
    conversation.source = record.source
    if (!cut) reader.add(record)
    else if (cut.summary === undefined) conversation.trim(cut.kept)
    else conversation.compact(cut.summary, { keptSources: cut.kept, asTail: true, putBack: cut.putBack })
  }
  warnOfUnread(context, reader.unread)
  return conversation.toDraft({ system: history.system })
}

class JoinedHistory {
  records: Fields[] = []
  system = ''
  private held: Held[] = []
  /** Where the newest call's reply starts in `records`. */
  private replyAt = 0

  add(call: ModelCall, link: Link | undefined): void {
    const held = link ? this.carriedOver(call, link) : []
    let appended = call.input.slice(held.length)
    if (link && !link.hasReply) appended = this.withReplySettled(link, appended)
    if (this.records.length === 0) this.system = call.system
    else if (link && !link.summary && link.dropped === 0 && !isAlike(link.parent.system, call.system)) {
      // Another agent took over.
      this.records.push({ role: 'system', content: call.system, at: call.at })
    }
    this.append(link?.unsent ?? [], call)
    const cut = link && this.cutBy(call, link, held)
    const input = [...held, ...this.append(appended, call)]
    if (cut) {
      const kept = new Set(input.flatMap((one) => (typeof one === 'object' ? [one.source] : [])))
      this.records.push({ cut: { ...cut, kept } })
    }
    this.replyAt = this.records.length
    this.held = [...input, ...this.append(call.output, call)]
  }

  private carriedOver({ input }: ModelCall, { places }: Link): Held[] {
    return places.map((place, index) => (place < 0 ? input[index]?.text : this.held[place]))
  }

  /** The reply did not come back as it was given: the call was tried again, or the framework rewrote the reply. */
  private withReplySettled({ parent, summary }: Link, appended: MessagePiece[]): MessagePiece[] {
    const [first, second] = appended
    const isRewritten = first?.kind === 'assistant' || first?.kind === 'call'
    if (summary || (first && !isRewritten)) return appended
    const replaced = this.records.splice(this.replyAt)
    if (first?.kind !== 'assistant' || second?.kind !== 'user') return appended

    // Agents such as smolagents send a call back as text, and its result as the user's.
    const [, name] = /(?:Called Tool: |Calling tools:\n[^\n]{0,200}?'name': )'(\w+)'/.exec(first.text) ?? []
    const hadCalls = parent.output.some(({ kind }) => kind === 'call')
    if (!name) return appended
    const content = hadCalls
      ? replaced.flatMap((said) => blocksOf(said.content))
      : [first.text, { type: 'tool_use', name }]
    const result = { role: 'tool', tool_call_id: callsOf(content)[0]?.id, content: second.text }
    return [
      { ...first, message: { role: 'assistant', content } },
      { ...second, kind: 'result', message: result },
      ...appended.slice(2),
    ]
  }

  /** Says what replaced history, if any was replaced. Where a message was only reworded, `held` gets its first wording. */
  private cutBy(call: ModelCall, link: Link, held: Held[]): Omit<Cut['cut'], 'kept'> | undefined {
    const { parent, places, dropped } = link
    const added = places.flatMap((place, index) => (place < 0 ? index : []))
    if (dropped === 0) {
      const pieces = added.flatMap((index) => call.input[index] ?? [])
      for (const [order, said] of this.append(pieces, call).entries()) held[added[order] as number] = said
      return undefined
    }
    const keptPlaces = new Set(places)
    const gone = parent.input.flatMap((_, place) => (keptPlaces.has(place) ? [] : place))
    const isSameKind = (index: number, order: number): boolean =>
      call.input[index]?.kind === pieceAt(parent, gone[order] as number)?.kind &&
      !TRIM_NOTICE.test(call.input[index]?.text ?? '')
    const isNewSummary = (index: number, order: number): boolean =>
      SUMMARY_HEAD.test(call.input[index]?.text ?? '') &&
      (typeof this.held[gone[order] as number] === 'string' ||
        !SUMMARY_HEAD.test(pieceAt(parent, gone[order] as number)?.text ?? ''))
    if (!link.summary && added.length === dropped && added.every(isSameKind) && !added.some(isNewSummary)) {
      for (const [order, index] of added.entries()) held[index] = this.held[gone[order] as number]
      return undefined
    }
    // Beside a sliding window, old messages get shortened and old results cleared. Neither is a summary.
    for (const index of added) {
      const piece = call.input[index] as MessagePiece
      if (link.summary?.includes(piece)) continue
      const was = gone.findLast(
        (place) => typeof this.held[place] === 'object' && isCutFrom(piece, parent.input[place]),
      )
      if (was !== undefined) held[index] = this.held[was]
    }
    const texts = added
      .flatMap((index) => (typeof held[index] === 'string' ? held[index] : []))
      .filter((text) => text && !TRIM_NOTICE.test(text))
    const inSystem = linesAdded(this.system, call.system)
    const isInSystem = call.system !== parent.system && (link.summary !== undefined || SUMMARY_HEAD.test(inSystem))
    const longest = texts.toSorted((a, b) => b.length - a.length)[0]
    const summary = link.summary?.map(({ text }) => text).join('\n\n') || (isInSystem && inSystem) || longest
    // Some agents end each input with a note for that call alone.
    const isPassingNote = dropped === 1 && gone[0] === parent.input.length - 1 && parent.input.length > 1
    if (!summary) return isPassingNote ? undefined : { putBack: [] }
    return { summary, putBack: held.filter((one): one is string => typeof one === 'string' && !summary.includes(one)) }
  }

  /** The text and the calls of one reply become one message. */
  private append(pieces: readonly MessagePiece[], { at }: ModelCall): Said[] {
    let reply: Said | undefined
    return pieces.map(({ kind, message }) => {
      if (reply && kind === 'call') return Object.assign(reply, { content: [reply.content, message.content].flat() })
      const said: Said = { ...message, at, source: Symbol() }
      this.records.push(said)
      reply = kind === 'assistant' || kind === 'call' ? said : undefined
      return said
    })
  }
}

const CUT_MARK = /^(\.{3}|…)|(\.{3}|…)?\s*(\[[^[\]]{0,60}\])?$/g

function isCutFrom({ kind, text }: MessagePiece, whole?: MessagePiece): boolean {
  return kind === whole?.kind && (kind === 'result' || whole.text.includes(text.replace(CUT_MARK, '') || text))
}

function linesAdded(before: string, after: string): string {
  const known = new Set(before.split('\n'))
  const rest = after.startsWith(before)
    ? [after.slice(before.length)]
    : after.split('\n').filter((line) => !known.has(line))
  return rest.join('\n').trim()
}
