import { hash } from 'node:crypto'
import { type ContentCall, callsOf, isResult, resultTextOf, textOf } from '../../messages/content.js'
import { callOfItem, resultOfItem } from '../../messages/dialects.js'
import { fromLangChain, parseMessage, roleOf, unreadFieldsOf } from '../../messages/parts.js'
import { type Fields, fieldsOf, isFields, stringOf } from '../../support/fields.js'
import { isSameJson } from '../../support/json.js'
import { LEADING_THOUGHT } from '../formats/chat-messages.js'
import { WITHHELD } from './payloads.js'

/**
 * A text, a tool call or a result. Calls are compared piece by piece, since a reply changes its shape, and is split or
 * joined, when it comes back as input.
 */
export interface MessagePiece {
  /** Equal for the same piece in any shape. A result is known by its call's id, since old results get shortened. */
  key: number
  kind: 'user' | 'assistant' | 'system' | 'call' | 'result' | 'other'
  text: string
  /** The piece alone, as a message. */
  message: Fields
  /** The framework marked it as a summary. */
  isSummary?: boolean
  isWithheld?: boolean
}

const REASONING = /"type": "(reasoning|(redacted_)?thinking)"/

interface KnownMessage {
  raw: Fields
  pieces: MessagePiece[]
  /** The message that last came after it. */
  next?: KnownMessage
}

/** Holds each message once, though every call of a trace repeats the history. */
export class PiecePool {
  /** The names of fields that were not read. */
  readonly unread: string[] = []
  private readonly known = new Map<string, KnownMessage>()
  private readonly keys = new Map<string, number>()
  private readonly tools = new Set<unknown>()

  piecesOf(messages: readonly Fields[]): MessagePiece[] {
    const pieces: MessagePiece[] = []
    let before: KnownMessage | undefined
    for (const raw of messages) {
      // Comparing with the likely message is several times quicker than looking it up.
      const known = before?.next && isSameJson(before.next.raw, raw) ? before.next : this.lookUp(raw)
      if (before) before.next = known
      for (const piece of known.pieces) pieces.push(piece)
      before = known
    }
    return pieces
  }

  private lookUp(raw: Fields): KnownMessage {
    const id = hash('sha1', JSON.stringify(raw), 'base64')
    const known = this.known.get(id) ?? { raw, pieces: this.split(fromLangChain(raw)) }
    this.known.set(id, known)
    return known
  }

  private split(message: Fields): MessagePiece[] {
    const [call, result] = [callOfItem(message), resultOfItem(message)]
    if (call) return [this.call(call), ...(call.result === undefined ? [] : [this.result(call, call.result)])]
    if (result) return [this.result(result, result.text)]
    if (message.type === 'reasoning' || isToolDefinition(message)) return []
    if (typeof message.role !== 'string') return [this.piece('other', JSON.stringify(message), '', message)]
    for (const name of unreadFieldsOf(message)) this.unread.push(name)
    // LangChain's JavaScript handler for Langfuse gives a result the name of its tool as its role.
    const isToolsName = !roleOf(message.role) && this.tools.has(message.role)
    const { role, blocks, calls } = parseMessage(
      isToolsName ? { ...message, role: 'tool', name: message.role } : message,
    )
    if (!role) this.unread.push(`role ${message.role}`)
    const kind = role === 'user' || role === 'assistant' ? role : 'system'
    const made = [...callsOf(blocks), ...calls]
    // LangChain's replies repeat calls and reasoning in the provider's own blocks, which tracers write as JSON text.
    const isRepeat = (text: string): boolean =>
      kind === 'assistant' &&
      text[0] === '{' &&
      (REASONING.test(text) || made.some(({ id }) => text.includes(`"${id}"`)))
    const said = blocks.filter((block) => textOf(block).trim() !== '' && !isRepeat(textOf(block)))
    const text = kind === 'assistant' ? textOf(said).replace(LEADING_THOUGHT, '') : textOf(said)
    const isSummary = fieldsOf(message.additional_kwargs).lc_source === 'summarization'
    const spoken = text
      ? [{ ...this.piece(kind, text.trim(), text, { role: isSummary ? 'system' : kind, content: said }), isSummary }]
      : []
    const compactions = blocks.filter(({ type }) => type === 'compaction')
    const results = blocks
      .filter(isResult)
      .map(({ tool_use_id, name, content }) =>
        this.result({ id: stringOf(tool_use_id), name: stringOf(name) }, resultTextOf(content)),
      )
    return kind === 'assistant'
      ? [
          ...compactions.map((block) => this.piece('other', String(block.content), '', block)),
          ...spoken,
          ...made.map((one) => this.call(one)),
          ...results,
        ]
      : [...results, ...spoken]
  }

  private call({ id, name, args }: ContentCall): MessagePiece {
    this.tools.add(name)
    const message = { role: 'assistant', content: [{ type: 'tool_use', id, name, input: args }] }
    return this.piece('call', JSON.stringify([id, name, args ?? {}]), '', message)
  }

  private result({ id, name }: ContentCall, text: string): MessagePiece {
    const piece = this.piece('result', id ?? text, text, { role: 'tool', tool_call_id: id, name, content: text })
    // A tool may cut its own output, and say so in the same words.
    return { ...piece, isWithheld: text === '__REDACTED__' }
  }

  private piece(kind: MessagePiece['kind'], identity: string, text: string, message: Fields): MessagePiece {
    const id = kind + hash('sha1', identity, 'base64')
    const key = this.keys.get(id) ?? this.keys.size
    this.keys.set(id, key)
    return { key, kind, text, message, isWithheld: WITHHELD.test(text) }
  }
}

/** LangGraph appends them to the input as messages. */
function isToolDefinition({ role, content, tool_call_id }: Fields): boolean {
  const fields = ['function', 'parameters', 'input_schema']
  return role === 'tool' && !tool_call_id && isFields(content) && fields.some((name) => name in content)
}
