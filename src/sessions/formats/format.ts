import { callsOf, textOf, unknownBlocksOf } from '../../messages/content.js'
import { groupBy } from '../../support/collections.js'
import { type Fields, fieldsOf, stringOf } from '../../support/fields.js'
import { firstFew } from '../../support/wording.js'
import { plural } from '../../text/figures.js'
import type { Compaction, Message, Probe, ToolCall } from '../session.js'

export interface ImportContext {
  file: string
  warn(message: string): void
}

export type DraftCall = Omit<ToolCall, 'id'> & { id?: string }
export type DraftMessage = Omit<Message, 'id' | 'toolCalls'> & { id?: string; toolCalls?: DraftCall[] }

/** `kept` may hold the messages and calls themselves, whose ids are not settled yet. */
export type DraftCompaction = Omit<Compaction, 'kept'> & { kept?: (string | DraftMessage | DraftCall)[] }

/** Ids may be left out or repeat: the loader makes them unique. Only the ids that compactions cite must be unique already. */
export type Draft = {
  id?: string
  system?: string
  messages: DraftMessage[]
  compactions?: DraftCompaction[]
  trims?: DraftCompaction[]
  probes?: Probe[]
}

export interface EarlierFile {
  /** Its name ends in this, before `.jsonl`. */
  id: string
  /** Whether one of its records is part of the history. `bytesRead` is where the record ends. */
  includes(record: unknown, bytesRead: number): boolean
}

export type Format =
  // Each top-level value or array element is a session.
  | {
      name: string
      unit: 'value'
      recognises(value: unknown): boolean
      read(value: unknown, context: ImportContext): Draft
      isSubagentLog?(values: unknown[]): boolean
    }
  // All values together are one session: a transcript, or a bare array or JSON Lines of messages.
  | {
      name: string
      unit: 'file'
      recognises(record: unknown): boolean
      read(records: unknown[], context: ImportContext): Draft
      isSubagentLog?(records: unknown[]): boolean
      /** Where the history before these records stands, if in another file. */
      continues?(records: unknown[]): EarlierFile | undefined
      /** No person edits it, so a date that cannot be read is damage, and costs only the date. */
      isAgentLog?: boolean
    }

/** One record of a tracing tool. Records with the same ids are one span, and may each leave fields out. */
export interface TraceSpan {
  id?: string
  trace?: string
  parent?: string
  /** The conversation, which may go on over many traces. */
  thread?: string
  kind?: 'model' | 'tool'
  /** When it started, in milliseconds. */
  at?: number
  /** Each in the framework's own shape, and perhaps as JSON text. */
  input?: unknown
  output?: unknown
  system?: unknown
  isSummarizer?: boolean
  followsCompaction?: boolean
  /** The id of its response, and of the response whose history the server kept. */
  response?: string
  previous?: string
}

/** A tracing tool's export. Its sessions are made once all files are read. */
export interface TraceFormat {
  name: string
  unit: 'trace'
  /** How to get an export that has the text. */
  cure: string
  recognises(value: unknown): boolean
  spansOf(value: unknown): TraceSpan[]
}

export const HISTORY_ON_SERVER =
  'Export a trace with the earlier calls too, or record without previous_response_id and conversation'

/** What a reader could not make out in one session. */
interface Unread {
  /** The type of each record that was skipped. */
  records?: readonly unknown[]
  /** The name of each part, field or role that was not read. */
  parts?: readonly string[]
  /** With their blocks in Anthropic's shape. They are searched for more such parts. */
  messages?: readonly Fields[]
  /** A logger that is told to hide content writes null in its place. */
  contents?: readonly unknown[]
}

export function warnOfUnread({ warn }: ImportContext, unread: Unread): void {
  const { records = [], messages = [], contents = messages.map(({ content }) => content) } = unread
  const parts = [...messages.flatMap(unknownPartsOf), ...(unread.parts ?? [])]
  const isNull = (part: unknown): boolean => part === null || (fieldsOf(part).text === null && !textOf(part))
  const nulls = contents.filter((content) => callsOf(content).length === 0 && [content].flat().some(isNull))
  const cure = 'Text or tool calls may be missing, or stand as JSON. Run "import" to see what was read.'
  if (records.length > 0) warn(`skipped ${plural(records.length, 'record')} of unknown type (${tally(records)}).`)
  if (parts.length > 0)
    warn(`did not understand ${plural(parts.length, 'part')} of messages (${tally(parts)}). ${cure}`)
  if (nulls.length > 0) warn(`left out the text of ${plural(nulls.length, 'message')}, which is null in the file.`)
}

export function unknownPartsOf({ role, content }: Fields): string[] {
  const misplaced = role === 'assistant' ? [] : callsOf(content)
  return [...unknownBlocksOf(content), ...misplaced.map(() => 'call outside a reply')]
}

function tally(names: readonly unknown[]): string {
  const groups = [...groupBy(names, (name) => stringOf(name)?.slice(0, 40) ?? 'untyped')]
  const tallies = groups.map(([name, all]) => `${name}: ${all.length}`)
  return firstFew(tallies, 8)
}
