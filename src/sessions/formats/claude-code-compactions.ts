import { textOf } from '../../messages/content.js'
import { sum } from '../../support/collections.js'
import { type Fields, fieldsOf, stringOf } from '../../support/fields.js'
import { argumentsOf } from '../../support/json.js'
import { attachedTextOf, utterancesOf } from './claude-code-text.js'
import type { Beside } from './conversation.js'

const SUMMARY_OPENING = /^\s*This session is being continued from a previous conversation/
/** Low for English, so that the estimate of unseen tokens errs toward none. */
const CHARACTERS_PER_TOKEN = 3.5
/** A smaller gap can come from the estimate alone. */
const LEAST_UNSEEN_TOKENS = 2000

export interface FoundCompaction extends Beside {
  summary?: string
}

/**
 * Each compaction by the record at which it happened, and the records that hold the summaries. Instructions and files
 * that are put back can stand between a boundary and its summary.
 */
export function findCompactions(records: readonly Fields[]): {
  compactionAt: Map<Fields, FoundCompaction>
  summaries: Set<Fields>
} {
  const compactionAt = new Map<Fields, FoundCompaction>()
  const summaries = new Set<Fields>()
  const fixedTokens = unshownTokens([], records, 0)
  for (const [index, record] of records.entries()) {
    if (!isBoundary(record) && (!record.isCompactSummary || summaries.has(record))) continue
    const summary = isBoundary(record) ? summaryAfter(records, index) : record
    const kept = keptBy(record, records.slice(0, index))
    const unseen = unshownTokens(kept, records, index) - fixedTokens
    compactionAt.set(record, {
      summary: summary && wordsOf(summary),
      keptSources: new Set(kept.map(({ uuid }) => uuid)),
      asTail: true,
      putBack: [...kept.filter((earlier) => summaries.has(earlier)).map(wordsOf), ...hookTextsBefore(records, index)],
      unseenTokens: unseen >= LEAST_UNSEEN_TOKENS ? Math.round(unseen / 100) * 100 : undefined,
    })
    if (summary) summaries.add(summary)
  }
  return { compactionAt, summaries }
}

export function isBoundary(record: Fields): boolean {
  return record.subtype === 'compact_boundary'
}

function wordsOf(record: Fields): string {
  return textOf(fieldsOf(record.message).content)
}

/** The records from `start` up to the next request's reply or the next boundary, and that record. */
function untilReply(records: readonly Fields[], start: number): { before: Fields[]; end?: Fields } {
  const before: Fields[] = []
  for (let index = start; index < records.length; index++) {
    const record = records[index] as Fields
    const isReply = record.type === 'assistant' && fieldsOf(record.message).model !== '<synthetic>'
    if (isReply || (index > start && isBoundary(record))) return { before, end: record }
    before.push(record)
  }
  return { before }
}

/** stream-json does not flag a summary, only that no person wrote it. */
function summaryAfter(records: readonly Fields[], boundary: number): Fields | undefined {
  const said = untilReply(records, boundary).before.filter(({ type }) => type === 'user')
  return (
    flaggedSummaryAfter(records, boundary) ??
    said.find((record) => SUMMARY_OPENING.test(wordsOf(record))) ??
    said.find((record) => record.isSynthetic)
  )
}

/** A reply that was under way can be written between a boundary and its summary. */
function flaggedSummaryAfter(records: readonly Fields[], boundary: number): Fields | undefined {
  const next = records.find((record, index) => index > boundary && (record.isCompactSummary || isBoundary(record)))
  return next?.isCompactSummary ? next : undefined
}

/** stream-json shows what a hook put back only as the hook's output, just before the boundary. */
function hookTextsBefore(records: readonly Fields[], boundary: number): string[] {
  const start = records.findLastIndex((record, index) => index < boundary && record.type !== 'system') + 1
  return records.slice(start, boundary).flatMap(({ subtype, hook_name, exit_code, stdout }) => {
    if (subtype !== 'hook_response' || hook_name !== 'SessionStart:compact' || exit_code) return []
    const output = argumentsOf(stdout)
    return stringOf(output, fieldsOf(fieldsOf(output).hookSpecificOutput).additionalContext) ?? []
  })
}

/** Transcripts write these fields in camel case, and stream-json in snake case. */
function keptBy(boundary: Fields, earlier: readonly Fields[]): Fields[] {
  const metadata = fieldsOf(boundary.compactMetadata ?? boundary.compact_metadata)
  const { uuids } = fieldsOf(metadata.preservedMessages ?? metadata.preserved_messages)
  if (Array.isArray(uuids)) {
    const listed = new Set(uuids)
    return earlier.filter(({ uuid }) => uuid !== undefined && listed.has(uuid))
  }
  const segment = fieldsOf(metadata.preservedSegment ?? metadata.preserved_segment)
  const indexOf = (id: string | undefined): number => (id ? earlier.findIndex(({ uuid }) => uuid === id) : -1)
  const head = indexOf(stringOf(segment.headUuid, segment.head_uuid))
  const tail = indexOf(stringOf(segment.tailUuid, segment.tail_uuid))
  return head < 0 ? [] : earlier.slice(head, tail < 0 ? undefined : tail + 1).filter(({ uuid }) => uuid !== undefined)
}

/**
 * How much larger the next request was than what the file shows of it. For the session's first, that is the system
 * prompt and the tools. It is NaN where no usage is recorded.
 */
function unshownTokens(kept: readonly Fields[], records: readonly Fields[], start: number): number {
  const { before, end } = untilReply(records, start)
  const usage = fieldsOf(fieldsOf(end?.message).usage)
  const cached = Number(usage.cache_read_input_tokens ?? 0) + Number(usage.cache_creation_input_tokens ?? 0)
  const sent = Number(usage.input_tokens) + cached || Number.NaN
  return sent - sum([...kept, ...before].map(shownLengthOf)) / CHARACTERS_PER_TOKEN
}

function shownLengthOf(record: Fields): number {
  if (record.type === 'assistant') return JSON.stringify(fieldsOf(record.message).content ?? '').length
  return record.type === 'user'
    ? sum(utterancesOf(record).map(({ text }) => text.length))
    : attachedTextOf(record).length
}
