import { groupBy, unique } from '../../support/collections.js'
import { firstFew } from '../schema/wording.js'

/** Makes one line of the warnings that are the same, or the same up to a colon. */
export function groupWarnings(warnings: readonly string[]): string[] {
  const topicOf = (warning: string): string => /^[^(]*?(?=: )/.exec(warning)?.[0] ?? warning
  return [...groupBy(warnings, topicOf)].map(([topic, alike]) => {
    const details = unique(alike.map((warning) => warning.slice(topic.length + 2)).filter(Boolean))
    const times = alike.length > Math.max(details.length, 1) ? ` (${alike.length} times)` : ''
    return `${topic}${times}${details.length > 0 ? `: ${firstFew(details)}` : ''}`
  })
}
