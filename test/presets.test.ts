import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { clearToolUses, codex, gate, geminiCli, pi, summarizeRun, toTurns } from '../src/index.js'
import { caveats } from '../src/scoring/caveats.js'
import { scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, benchIn, lockerSession, user } from './sessions.js'

const NAMES = ['codex', 'gemini-cli', 'pi', 'clear-tool-uses']
const countTokens = (text) => Math.ceil(text.length / 4)
/** A text of so many tokens, which starts with its mark. */
const sized = (mark, tokens) => `${mark} `.padEnd(tokens * 4, '.')
const step = (mark, tokens, name = 'grep', args = {}) =>
  assistant(`step-${mark}`, { toolCalls: [{ name, args, result: sized(`result-${mark}`, tokens) }] })
const exchanges = (number, tokens) =>
  Array.from({ length: number }, (_, n) => [user(sized(`U${n}`, tokens)), assistant(sized(`A${n}`, tokens))]).flat()

/** The context at a question after these messages, and what the summarizer was sent. Its replies are S1, S2 and so on. */
async function play(strategy, messages, capacity, reply = (call) => `S${call}`) {
  const requests = []
  const memory = strategy.start({ capacity, countTokens, summarize: async (request) => reply(requests.push(request)) })
  for (const turn of toTurns(messages, countTokens)) await memory.observe(turn)
  const { blocks, request } = await memory.assemble('Which?', capacity - 2)
  await memory.close()
  await strategy.close()
  expect(request.rejected).toBeUndefined()
  const text = blocks.join('')
  return { requests, text, marks: text.match(/\b(?:[UAS]\d+|result-\w+)\b/g) }
}

describe('codex', () => {
  it('does nothing up to nine tenths of the window', async () => {
    expect((await play(codex, exchanges(4, 100), 1000)).requests).toEqual([])
  })

  it("keeps the user's newest messages, the oldest of them cut, and then the summary", async () => {
    const { marks, text, requests } = await play(codex.with({ trigger: 0.5, keepTokens: 250 }), exchanges(5, 100), 2000)
    expect(marks).toEqual(['U2', 'U3', 'U4', 'S1'])
    expect(text).not.toContain(sized('U2', 60))
    expect(requests[0].messages.map(({ content }) => content)).toEqual([
      ...exchanges(5, 100).map(({ content }) => content),
      codex.ownPrompt,
    ])
  })

  it("shows the next summarizer its summary, and never keeps that as the user's", async () => {
    const { marks, requests } = await play(codex.with({ trigger: 0.25, keepTokens: 200 }), exchanges(5, 100), 2000)
    expect(requests[1].text).toContain('S1')
    expect(marks).toEqual(['U3', 'U4', 'S2'])
  })

  it('leaves the oldest messages out of a request that would not fit', async () => {
    const { requests } = await play(codex, [...exchanges(4, 100), user('Go.'), step('big', 5000)], 1000)
    expect(countTokens(requests[0].text)).toBeLessThanOrEqual(1000)
    expect(requests[0].text).toMatch(/A3.*result-big/s)
    expect(requests[0].text).not.toContain('U0')
  })
})

describe('pi', () => {
  const small = pi.with({ trigger: 0.5, keepTokens: 200 })

  it('fires 16,384 tokens short of a large window, and keeps 20,000', async () => {
    expect((await play(pi, exchanges(18, 5050), 200_000)).requests).toEqual([])
    expect((await play(pi, exchanges(18, 5150), 200_000)).marks).toEqual(['S1', 'U16', 'A16', 'U17', 'A17'])
  })

  it('updates its summary from the messages that it had kept', async () => {
    const { marks, requests } = await play(small, exchanges(5, 100), 1000)
    expect(marks).toEqual(['S2', 'U4', 'A4'])
    expect(requests[1].text).toMatch(/^<conversation>\nuser: U2 .*A3 .*<previous-summary>\nS1\n</s)
  })

  it('summarises the start of a split turn apart, and never parts a result from its call', async () => {
    const { marks, requests } = await play(
      small,
      [...exchanges(1, 10), user('Go.'), step('a', 900), step('b', 150)],
      2000,
    )
    expect(marks).toEqual(['S1', 'S2', 'result-b'])
    expect(requests[1].text).toMatch(/user: Go\..*\[1600 characters left out\].*Original Request/s)
  })

  it('lists files over compactions, and a changed one only as changed', async () => {
    const work = [
      ...[user('Go.'), step('a', 10, 'read', { path: 'b.ts' }), step('b', 10, 'Read', { file_path: 'a.ts' })],
      ...[...exchanges(3, 100), user('On.'), step('c', 10, 'edit', { path: 'b.ts' }), ...exchanges(3, 100)],
    ]
    expect((await play(small, work, 1000)).text).toContain(
      '</summary>\n<read-files>\na.ts\n</read-files>\n<modified-files>\nb.ts\n</modified-files>\n',
    )
  })
})

describe('gemini-cli', () => {
  it("keeps the newest 30% from a user's message on, behind the snapshot of its second call", async () => {
    const { marks, requests } = await play(geminiCli, exchanges(5, 100), 2000)
    expect(marks).toEqual(['S2', 'U4', 'A4'])
    expect(requests.map(({ system }) => system.startsWith(geminiCli.ownPrompt))).toEqual([true, true])
    expect(requests[1].messages.at(-2)).toMatchObject({ role: 'assistant', content: 'S1' })
  })

  it('throws away a snapshot that saves nothing, and does not try the same again', async () => {
    const work = [...exchanges(1, 5), user(sized('U1', 600)), step('a', 5), step('b', 5), step('c', 5)]
    const { marks, requests } = await play(geminiCli, work, 1000, () => sized('S1', 100))
    expect(marks).toEqual(['U0', 'A0', 'U1', 'result-a', 'result-b', 'result-c'])
    expect(requests).toHaveLength(2)
  })

  it('masks tool output beyond the newest 50,000 tokens, once there are 30,000 of it', async () => {
    // Results this short are never collapsed.
    const steps = (number) => [user('Go.'), ...Array.from({ length: number }, (_, n) => step(n, 500))]
    const masked = async (number, strategy = geminiCli) =>
      (await play(strategy, steps(number), 1_000_000)).text.match(/\[Masked/g)?.length ?? 0
    expect([await masked(159), await masked(162), await masked(162, geminiCli.with({ maskResults: false }))]).toEqual([
      0, 60, 0,
    ])
  })

  /** The kilobytes that stay of each result. */
  const kept = async (steps) =>
    (await play(geminiCli, [user('Go.'), ...steps], 1_000_000)).text
      .match(/result-\w+ \.+/g)
      .map(({ length }) => Math.round(length / 1024))

  it("keeps the first 64 KB of a result, and a fifth of 40,000 characters from the start of a shell's", async () => {
    expect(await kept([step('a', 30_000), step('b', 30_000, 'bash')])).toEqual([64, 8])
  })

  it('past 256 KB, cuts old results to 2 KB, but for three steps and 64 KB of reads', async () => {
    const tools = ['read_file', 'fetch', 'read_file', 'fetch', 'fetch', 'fetch', 'fetch']
    const steps = tools.map((tool, n) => step(n, 10_240, tool))
    expect(await kept(steps.slice(0, 6))).toEqual([40, 40, 40, 40, 40, 40])
    expect(await kept(steps)).toEqual([2, 2, 40, 2, 40, 40, 40])
  })
})

describe('clear-tool-uses', () => {
  const work = [user('Go.'), step('a', 200, 'memory'), ...[...'bcde'].map((mark) => step(mark, 200, 'grep', { mark }))]
  const marksWith = async (parameters, capacity = 1500) =>
    (await play(clearToolUses.with(parameters), work, capacity)).marks.join(' ').replaceAll('result-', '')

  it('clears all but three results, and only past the trigger', async () => {
    expect([await marksWith({}), await marksWith({}, 4000)]).toEqual(['c d e', 'a b c d e'])
  })

  it("has the API's options", async () => {
    expect(await marksWith({ keepResults: 0, excludeTools: 'memory, other' })).toBe('a')
    expect(await marksWith({ clearAtLeastTokens: '1k' })).toBe('a b c d e')
    const { text } = await play(clearToolUses.with({ clearInputs: true }), work, 1500)
    expect(text.match(/mark: \w/g)).toEqual(['mark: c', 'mark: d', 'mark: e'])
  })
})

describe('every preset', () => {
  const small = { sessions: ['a', 'b'].map((id) => lockerSession(id)), windows: [800], outputReserve: 100, jobs: 1 }

  it('runs by name, explains its misses, and says what it follows', async () => {
    const run = await benchIn({ ...small, strategies: NAMES })
    expect(summarizeRun(run).map(({ summarizations }) => summarizations > 0)).toEqual([true, true, true, false])
    expect(run.rows.filter(({ status, miss }) => status === 'error' || miss?.cause === 'unknown')).toEqual([])
    expect(caveats(run).join('\n')).toMatch(/follows a policy and not its wording \(.*; pi 1\.10\.0;/)
  })

  it('keeps its own instructions out of an extractive summary', async () => {
    for (const preset of [codex, geminiCli, pi]) {
      const { requests } = await play(preset, [...exchanges(9, 100), user('Go.'), step('a', 900), step('b', 9)], 1000)
      const words = requests.flatMap(({ standIn }) => standIn.text.match(/[a-z]{3,}/gi))
      const known = /^(user|assistant|step|tool|grep|result|characters|left|out)$/
      expect(words.filter((word) => !known.test(word))).toEqual([])
    }
  })

  it("holds a summary to a sixth of a small window, or to the run's size", async () => {
    const server = await serve()
    await benchIn({ ...small, strategies: ['pi'], summarizer: 'openai:scripted', summaryTokens: 50 })
    expect(server.requests[0].system).toContain('under 50 tokens')
    expect((await play(pi, exchanges(9, 100), 1200)).requests[0].maxTokens).toBe(200)
  })

  it('gives valid requests, whatever the session', async () => {
    const tokens = fc.integer({ min: 0, max: 300 })
    const message = fc.oneof(
      tokens.map((size) => user(sized('U0', size))),
      tokens.map((size) => assistant(sized('A0', size))),
      fc
        .array(tokens, { minLength: 1, maxLength: 3 })
        .map((sizes) =>
          assistant('', { toolCalls: sizes.map((size) => ({ name: 'bash', result: '😀\n'.repeat(size) })) }),
        ),
    )
    const sessions = fc.sample(fc.array(message, { minLength: 1, maxLength: 20, size: 'max' }), {
      seed: 5,
      numRuns: 12,
    })
    const run = await benchIn({
      ...small,
      sessions: sessions.map((messages, index) => ({ id: `s${index}`, system: 'Be brief.', messages })),
      strategies: NAMES,
      windows: [200, 1500],
    })
    expect(summarizeRun(run).map((arm) => [arm.invalidOutputs, arm.errors])).toEqual(Array(8).fill([0, 0]))
  })

  it.each(NAMES.slice(0, 3))('%s is gated on a prompt, against its own', async (name) => {
    const server = await serve()
    const dir = scratch()
    const comparison = await gate({
      ...{ ...small, strategies: [name], summarizer: 'openai:scripted', prompt: 'Keep every code.', repeats: 1 },
      ...{ out: join(dir, 'out'), cacheDir: join(dir, 'cache') },
    })
    expect(comparison.arms.map(({ strategy }) => strategy)).toEqual([name])
    const own = { codex, pi, 'gemini-cli': geminiCli }[name].ownPrompt
    const sent = server.requests.map(({ system, text }) => `${system}\n${text}`)
    const [before, after] = [own, 'Keep every code.'].map((prompt) => sent.filter((text) => text.includes(prompt)))
    expect([before.length > 0, after.length > 0, before.some((text) => after.includes(text))]).toEqual([
      true,
      true,
      false,
    ])
  })

  it.each([
    [{ trigger: 80 }, 'Give a share of the window, above 0 and up to 1'],
    [{ trigger: '100k' }, 'Give a share of the window'],
    [{ keepTokens: 0.3 }, 'Give a whole number'],
    [{ keep: 3 }, 'It has: trigger, keepTokens.'],
  ])('refuses %j', (parameters, message) => {
    expect(() => pi.with(parameters)).toThrow(message)
  })
})
