import { humanTextOf, partsOf } from './claude-code-text.js'
import type { Fields } from './fields.js'

/**
 * Text typed while the agent works is queued. Some versions write it again on delivery and some do not, so this
 * finds the `enqueue` records that are the only copy.
 */
export function queuedOnly(records: readonly Fields[]): Set<Fields> {
  const onlyCopies = new Set<Fields>()
  let awaited: { record: Fields; text: string; place: 'queue' | 'editor' | 'agent' }[] = []

  for (const record of records) {
    if (record.operation === 'enqueue') {
      onlyCopies.add(record)
      awaited.push({ record, text: spokenTextOf(record), place: 'queue' })
    } else if (record.operation === 'remove' || record.operation === 'dequeue') {
      const first = awaited.find(({ place }) => place === 'queue')
      if (first) first.place = 'agent'
    } else if (record.operation === 'popAll') {
      for (const queued of awaited) if (queued.place === 'queue') queued.place = 'editor'
    } else if (record.type === 'assistant') {
      // The agent has answered, so the same words from here on are said anew.
      awaited = awaited.filter(({ place }) => place !== 'agent')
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
