import { join } from 'node:path'
import { bench } from '../src/api/bench.js'
import { scratch } from './run-cli.js'

export const user = (content, more = {}) => ({ role: 'user', content, ...more })
export const assistant = (content, more = {}) => ({ role: 'assistant', content, ...more })
export const calling = (id, result) =>
  assistant('Looking.', { toolCalls: [{ id, name: 'bash', args: { command: 'ls' }, result }] })

/** Turns of about 45 tokens that say nothing which a probe asks for. */
export function smallTalk(turns, topic = 'weather') {
  return Array.from({ length: turns }, (_, index) => [
    user(
      `Tell me more about ${topic} pattern number ${index}, and how people along the coast have come to think of it.`,
    ),
    assistant(`Pattern ${index} brings mild air and a little rain, which the farmers mostly welcome.`),
  ]).flat()
}

/** A session in which `facts` lockers get a code each, with small talk after every one. */
export function lockerSession(id, { facts = 4, gap = 5 } = {}) {
  const lockers = Array.from({ length: facts }, (_, index) => ({ name: `${id}x${index}`, code: `KX${7000 + index}` }))
  return {
    id,
    messages: lockers.flatMap(({ name, code }) => [
      user(`The code of locker ${name} is ${code}.`, { id: name }),
      assistant('Noted.'),
      ...smallTalk(gap, name.toUpperCase().replace('X', '-')),
    ]),
    probes: lockers.map(({ name, code }) => ({
      question: `What is the code of locker ${name}?`,
      answers: [code],
      evidence: [name],
    })),
  }
}

export const asksForFates = ({ system }) => system.startsWith('A summary has replaced')

/** A scripted judge, for which a detail is kept if the summary has it, or its answer, word for word. */
export function literalJudge({ text }) {
  const [details, summary] = text.split('All that follows is the summary.')
  const lines = [...details.matchAll(/^(\d+) (\{.*)$/gm)].map(([, number, json]) => {
    const { statement, answer } = JSON.parse(json)
    const words = statement ?? answer[0]
    return summary.includes(words) ? `${number} | ${words} | kept` : `${number} | | lost`
  })
  return lines.join('\n')
}

/** Scripted replies for locker sessions that depend on the request alone, as a model's cached ones would. */
export function lockerReplies({ system, text }) {
  if (asksForFates({ system })) return literalJudge({ text })
  if (system.startsWith('You mark')) {
    const { expected, candidates } = JSON.parse(text)
    const marks = Object.entries(candidates).map(([label, reply]) => [
      label,
      reply.includes(expected[0]) ? 3 : /think/.test(reply) ? 1 : 0,
    ])
    return JSON.stringify(Object.fromEntries(marks))
  }
  const asked = /Question: What is the code of locker (\w+)/.exec(text)?.[1]
  if (asked) return new RegExp(`locker ${asked} is (\\w+)`).exec(text)?.[1] ?? 'Not mentioned'
  if (system.startsWith('Answer a question')) return 'Not mentioned'
  const facts = [...new Set(text.match(/The code of locker \w+ is \w+\./g))].slice(-2)
  return `${facts.join(' ')} Then small talk, ${text.length} characters in all.`
}

/** Runs the library's bench in a scratch folder with a cache of its own. */
export function benchIn(options) {
  const dir = scratch()
  return bench({ out: join(dir, 'run'), cacheDir: join(dir, 'cache'), ...options })
}
