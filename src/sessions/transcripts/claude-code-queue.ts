import { humanTextOf, partsOf } from './claude-code-text.js'
import type { Fields } from './fields.js'

/**
 * Text typed while the agent works is queued. Some versions write it again on delivery and some do not, so this
 * finds the `enqueue` records that are the only copy. Text taken back into the editor never reached the agent.
 */
export function queuedOnly(records: readonly Fields[]): Set<Fields> {
  const onlyCopies = new Set<Fields>()
  let awaited: { record: Fields; text: string; hasLeftQueue: boolean }[] = []

  for (const record of records) {
    if (record.operation === 'enqueue') {
      onlyCopies.add(record)
      awaited.push({ record, text: spokenTextOf(record), hasLeftQueue: false })
    } else if (record.operation === 'remove' || record.operation === 'dequeue') {
      const first = awaited.find(({ hasLeftQueue }) => !hasLeftQueue)
      if (first) first.hasLeftQueue = true
    } else if (record.type === 'assistant') {
      // The agent has answered, so the same words from here on are said anew.
      awaited = awaited.filter(({ hasLeftQueue }) => !hasLeftQueue)
    } else if (awaited.length > 0) {
      // Several queued texts can arrive as the lines of one message.
      let lines = `\n${spokenTextOf(record)}\n`
      awaited = awaited.filter((queued) => {
        if (!lines.includes(`\n${queued.text}\n`)) return true
        lines = lines.replace(`\n${queued.text}\n`, '\n')
        onlyCopies.delete(queued.record)
        return false
      })
    }
  }
  return onlyCopies
}

function spokenTextOf(record: Fields): string {
  const parts = partsOf(record).filter(({ from }) => from !== 'tool')
  return (humanTextOf(parts) || parts.map(({ text }) => text).join('\n')).trim()
}
