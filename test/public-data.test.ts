import { join } from 'node:path'
import { validateModelMessages } from 'ai'
import { describe, expect, it } from 'vitest'
import { readSessions, summarizeRun, toTurns } from '../src/index.js'
import { MESSAGE_FORMATS } from '../src/messages/formats.js'
import { whyRejected } from '../src/messages/why-rejected.js'
import { writeMessages } from '../src/turns/write-messages.js'
import { benchIn } from './sessions.js'

const DATA = process.env.BOTHWAYS_DATA
const unknownShare = ({ rows }) =>
  rows.filter(({ miss }) => miss?.cause === 'unknown').length / rows.filter(({ retained }) => retained === false).length

describe.skipIf(!DATA)('public data', () => {
  it.each([
    ['locomo/locomo-first5.json', 0.025, [0.073, 0.41, 0.325, 0.512, 1, 0.779]],
    ['longmemeval/longmemeval-s-50.json', 0.05, [0, 0.213, 0, 0.511, 0.277, 0.532]],
  ])('%s keeps the evidence that the published algorithms keep', async (file, tolerance, expected) => {
    const run = await benchIn({
      paths: [join(DATA, file)],
      strategies: ['naive', 'thrift'],
      windows: [2048, 8192, 32768],
    })
    const gaps = summarizeRun(run).map(({ evidenceKept }, index) => Math.abs(evidenceKept.mean - expected[index]))
    expect(Math.max(...gaps)).toBeLessThanOrEqual(tolerance)
  })

  it.each(
    'chatgpt claude-code codex locomo pi real-compactions sharegpt swe-agent tau-bench'
      .split(' ')
      .concat('longmemeval/longmemeval-s-50.json', 'longmemeval/oracle-array-2.json'),
  )("the arrays of %s are valid in each format, and by the AI SDK's own check", async (folder) => {
    let sessions = 0
    for await (const { session } of readSessions([join(DATA, folder)])) {
      const turns = toTurns(session.messages, () => 0)
      for (const format of Object.values(MESSAGE_FORMATS))
        expect(whyRejected(format, writeMessages(format, turns, session.system))).toBeUndefined()
      const messages = writeMessages(MESSAGE_FORMATS['ai-sdk'], turns, session.system)
      expect((await validateModelMessages({ messages })).valid).toBe(true)
      sessions++
    }
    expect(sessions).toBeGreaterThan(0)
  })

  it('LoCoMo takes 1,183 calls of compact, and under a tenth as many of compact-rolling', async () => {
    const run = await benchIn({ paths: [join(DATA, 'locomo/locomo-first5.json')] })
    const calls = Object.fromEntries(
      summarizeRun(run).map(({ strategy, summarizations }) => [strategy, summarizations]),
    )
    expect(calls.compact).toBe(1183)
    expect(calls['compact-rolling']).toBeLessThanOrEqual(118)
    expect(unknownShare(run)).toBeLessThan(0.02)
  })

  it('Claude Code transcripts show recorded, and a cause for nearly every miss', async () => {
    const run = await benchIn({ paths: [join(DATA, 'claude-code')] })
    expect(summarizeRun(run).find(({ strategy }) => strategy === 'recorded').summarizations).toBe(7)
    expect(unknownShare(run)).toBeLessThan(0.02)
  })
})
