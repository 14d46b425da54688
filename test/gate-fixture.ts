import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratch } from './run-cli.js'
import { serve } from './serve.js'
import { asksForFates, literalJudge, lockerSession } from './sessions.js'

export const PROMPTS = {
  'old.md': 'Summarize. Keep every code.',
  'harmless.md': 'Write a summary, and keep every code.',
  'harmful.md': 'Summarize. Be brief.',
}
export const SMALL = { windows: [600], outputReserve: 50 }
export const SMALL_FLAGS = ['--window', '600', '--output-reserve', '50']
/** The 16 probes of the locker sessions could miss a loss of 17 points, so nothing passes on them at the usual margin. */
export const WIDE_MARGIN = 0.4
export const SCRIPTED = 'openai:scripted'

export const lockerSessions = () => ['a', 'b', 'c', 'd'].map((id) => lockerSession(id, { gap: 7 }))

/** A folder with sessions.json and the prompts. */
export function project(files = {}) {
  const dir = scratch({ 'sessions.json': lockerSessions(), ...PROMPTS, ...files })
  return { dir, at: (...path) => join(dir, ...path), read: (...path) => readFileSync(join(dir, ...path), 'utf8') }
}

/** A scripted summarizer that keeps the lockers' codes, or only the first under a prompt that asks for brevity. */
export function summaryByPrompt({ system, text }) {
  const facts = [...new Set(text.match(/The code of locker \w+ is \w+\./g))]
  return `${facts.slice(0, system.includes('Be brief') ? 1 : undefined).join(' ')} Then small talk.`
}

export function serveSummaries(reply = summaryByPrompt, judge = literalJudge) {
  return serve({ reply: (request) => (asksForFates(request) ? judge : reply)(request) })
}
