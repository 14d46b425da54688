import { assistant, user } from './sessions.js'

/** Stands among a session's messages where it was compacted. */
export const compacted = (summary, more = {}) => ({ compaction: { summary, ...more } })
export const calling = (name, args, result) => assistant('Working.', { toolCalls: [{ name, args, result }] })
export const running = (command, result = 'ok') => calling('Bash', { command }, result)

/** Messages get the ids m1, m2, … and the call of m1 is t1. */
export function compactedSession(steps, id = 'made-up') {
  const messages = []
  const compactions = []
  for (const { compaction, toolCalls, ...message } of steps.flat()) {
    const number = messages.length + 1
    if (compaction) compactions.push({ after: `m${number - 1}`, ...compaction })
    else
      messages.push({
        id: `m${number}`,
        ...message,
        toolCalls: toolCalls?.map((call) => ({ id: `t${number}`, ...call })),
      })
  }
  return JSON.parse(JSON.stringify({ version: 2, id, messages, compactions }))
}

/** Turns that hold no detail. */
export const idle = (turns) => Array.from({ length: turns }, () => [user('Go on.'), assistant('Going on.')]).flat()
