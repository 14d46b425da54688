import type { Fields } from '../parts/fields.js'
import { humanTextOf, partsOf } from './text.js'

interface Queued {
  record: Fields
  text: string
  state: 'waiting' | 'recalled' | 'sent' | 'answered'
}

/**
 * Text typed while the agent works is queued. Some versions write it again on delivery and some do not, so this
 * finds the `enqueue` records that are the only copy.
 */
export function queuedOnly(records: readonly Fields[]): Set<Fields> {
  let queue: Queued[] = []
  const move = (from: Queued['state'], to: Queued['state'], count = queue.length) => {
    for (const queued of queue.filter(({ state }) => state === from).slice(0, count)) queued.state = to
  }

  // A fork's first prompt is queued above the history that it inherits, so those replies do not answer it.
  const opening = records.find(({ operation, uuid }) => operation === 'enqueue' || uuid !== undefined)
  const forkedAt = opening?.operation === 'enqueue' ? String(opening.timestamp ?? '') : ''
  let isInherited = true

  for (const record of records) {
    if (record.type === 'assistant') isInherited &&= String(record.timestamp) < forkedAt
    if (record.type === 'assistant' && isInherited) continue
    if (record.operation === 'enqueue') queue.push({ record, text: spokenTextOf(record), state: 'waiting' })
    else if (record.operation === 'popAll') move('waiting', 'recalled')
    else if (record.type === 'queue-operation') move('waiting', 'sent', 1)
    else if (record.type === 'assistant') move('sent', 'answered')
    else if (queue.length > 0) queue = withoutDelivered(queue, record)
  }
  return new Set(queue.map(({ record }) => record))
}

function withoutDelivered(queue: readonly Queued[], record: Fields): Queued[] {
  // Several queued texts can arrive as the lines of one message.
  let lines = `\n${spokenTextOf(record)}\n`
  return queue.filter(({ text, state }) => {
    // After an answer, a prompt with the same words is a new one. Attachments and commands can be written late.
    if (state === 'answered' && record.type === 'user') return true
    if (!lines.includes(`\n${text}\n`)) return true
    lines = lines.replace(`\n${text}\n`, '\n')
    return false
  })
}

function spokenTextOf(record: Fields): string {
  const parts = partsOf(record).filter(({ from }) => from !== 'tool')
  return (humanTextOf(parts) || parts.map(({ text }) => text).join('\n')).trim()
}
