import { argText } from '../core/index.js'
import type { Turn } from './turn.js'

/**
 * What a strategy is told before each turn: the latest human text, the coming turn's included. A turn with none of its
 * own is a step of the agent, and gets the step before as well. The last entry is for a step after the last turn.
 */
export function turnQueries(turns: readonly Turn[]): string[] {
  let human = ''
  return [...turns, undefined].map((turn, index) => {
    const said = turn?.messages.filter(({ role, content }) => role === 'user' && content.trim()) ?? []
    if (said.length > 0) human = said.map(({ content }) => content).join('\n')
    const before = turns[index - 1]
    return said.length > 0 || !before ? human : [human, ...stepOf(before)].filter(Boolean).join('\n')
  })
}

function stepOf({ messages, toolCalls }: Turn): string[] {
  return [
    ...messages.filter(({ role }) => role === 'assistant').map(({ content }) => content),
    ...toolCalls.map(({ tool, args }) => `${tool} ${argText(args)}`),
  ]
}
