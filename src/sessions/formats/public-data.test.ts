import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readSessions } from '../read/read-sessions.js'

const folder = process.env.BOTHWAYS_DATA ?? ''
const sources = folder ? JSON.parse(readFileSync(join(folder, 'sources.json'), 'utf8')) : {}
const transcripts = Object.keys(sources).filter((file) => !file.startsWith('longmemeval/'))

/** How an import differs from the independent counts, by cause. Files are named by a part of their path. */
const DIFFERENCES = {
  'entire-2.1.7-': { prompts: { commands: 1 }, assistant: { byTheHarness: -1, onlyThinking: -1 } },
  'entire-2.1.17-': { prompts: { commands: 4, queued: 9, inResults: 7 }, assistant: { onlyThinking: -1 } },
  'entire-2.1.37-': { prompts: { commands: 2, queued: 5, inResults: 4 }, assistant: { byTheHarness: -1 } },
  'entire-2.1.178-': { prompts: { commands: 1, queued: 1, inResults: 1, abandoned: -1 } },
  'obra-': { prompts: { commands: 1 } },
  'kimuson-': { prompts: { commands: 1 } },
  'daaain-1.0.24-': { prompts: { commands: 1 } },
  'a85d.jsonl': { prompts: { queued: 2 } },
  // The counts leave out a subagent's records, but its log is read when it is asked for by name.
  '/subagents/': { assistant: { own: 3 }, tool_calls: { own: 2 }, tool_results: { own: 2 } },
  'forked-subagent': { assistant: { secondTextOfOneReply: -2 }, tool_calls: { webSearches: 4 } },
  'pi/': { assistant: { emptyOrOnlyThinking: -15 } },
  'chatgpt-export': { tool_results: { secondResultOfOneCall: -1 } },
}

async function count(file) {
  const warnings = []
  const sessions = []
  for await (const { session } of readSessions([join(folder, file)], { warn: (text) => warnings.push(text) })) {
    sessions.push(session)
  }
  const messages = sessions.flatMap((session) => session.messages)
  const calls = messages.flatMap((message) => message.toolCalls ?? [])
  const countsOnlyText = /^(codex|chatgpt)\//.test(file)
  return {
    prompts: messages.filter(({ role }) => role === 'user').length,
    assistant: messages.filter(({ role, content }) => role === 'assistant' && (content || !countsOnlyText)).length,
    tool_calls: calls.length,
    tool_results: calls.filter(({ result }) => result !== undefined).length,
    compactions: sessions.flatMap((session) => session.compactions ?? []).length,
    unknownRecords: warnings.filter((warning) => warning.includes('unknown type')),
  }
}

describe.skipIf(!folder)('public transcripts', () => {
  it.each(transcripts)('%s holds what was counted in it', { timeout: 60_000 }, async (file) => {
    const differences = Object.entries(DIFFERENCES).find(([part]) => file.includes(part))?.[1] ?? {}
    const expected = ['prompts', 'assistant', 'tool_calls', 'tool_results', 'compactions'].map((measure) => [
      measure,
      Object.values(differences[measure] ?? {}).reduce((total, part) => total + part, sources[file][measure]),
    ])
    expect(await count(file)).toEqual({ ...Object.fromEntries(expected), unknownRecords: [] })
  })
})
