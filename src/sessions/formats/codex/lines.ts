import { type Fields, fieldsOf, timeOf } from '../parts/fields.js'

export interface Line {
  kind: unknown
  item: Fields
  at?: string
}

/** The 2025 layout has no wrapper: a header, then the items themselves among `state` records. */
export function lineOf(value: unknown): Line {
  const record = fieldsOf(value)
  const at = timeOf(record.timestamp)
  if ('payload' in record) return { kind: record.type, item: fieldsOf(record.payload), at }
  if (isBareHeader(record)) return { kind: 'session_meta', item: record }
  return { kind: 'record_type' in record ? 'turn_context' : 'response_item', item: record, at }
}

export function isBareHeader(record: Fields): boolean {
  const isOther = 'type' in record || 'messages' in record || 'role' in record
  return !isOther && 'id' in record && 'timestamp' in record && ('instructions' in record || 'git' in record)
}

/** A fork has its own header first, then its parent's. So has a file to which its earlier history was added. */
export function headerOf(lines: readonly Line[]): Fields {
  return lines.find(({ kind }) => kind === 'session_meta')?.item ?? {}
}
