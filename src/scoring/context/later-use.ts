import { NEEDED } from '../../sessions/session.js'
import { renderArgs } from '../../turns/render.js'
import type { Timeline } from '../../turns/timeline.js'
import { type Item, isToolCall } from '../../turns/turn.js'
import type { ProbeFacts } from './probe-facts.js'

/** The agent's first reply or call after a `needed` probe that holds the value. A tool's result is no use of it. */
export function laterUse(
  { probe, turn }: ProbeFacts,
  { items }: Timeline,
  normalised: (text: string) => string,
): Item | undefined {
  if (probe.kind !== NEEDED) return undefined
  const values = probe.answers.map(normalised)
  return items.find((item) => {
    if (item.turn <= turn) return false
    const said = isToolCall(item) ? renderArgs(item.args) : item.role === 'assistant' && item.content
    return said && values.some((value) => normalised(said).includes(value))
  })
}
