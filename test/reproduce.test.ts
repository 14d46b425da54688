import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readReproduceConfig, reproduce } from '../src/index.js'
import { JUDGE_PROMPT, READER_PROMPT } from '../src/scoring/model-prompts.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'

const JUDGES = ['openai:first', 'anthropic:second', 'openai:third']
const EDGE = { name: 'constrained-edge', window: 8192, outputReserve: 512, publishedModel: 'gemma4 e2b' }
const HIGH = { name: 'control-high', window: 131072, outputReserve: 512, publishedModel: 'gemma4 31b' }
const FIRST_TURNS_OF_PIECES = [0, 7, 14, 21, 28, 35, 42, 49, 56, 63, 70, 76, 82, 88]

/** Each of the `telling` turns gives a code, which is asked for in its own words. */
function sessionOf(id, turns, telling = [0]) {
  const told = (turn) => `The locker${turn} combination is code-${id}-${turn}-x.`
  const messages = Array.from({ length: turns }, (_, turn) => [
    { id: `u${turn}`, role: 'user', content: telling.includes(turn) ? told(turn) : `Go on to ${turn}.` },
    { id: `a${turn}`, role: 'assistant', content: 'OK.' },
  ]).flat()
  const probes = telling.map((turn) => ({
    id: `p${turn}`,
    question: `Which locker${turn} combination?`,
    answers: [`code-${id}-${turn}-x`],
    evidence: [`u${turn}`],
  }))
  return { id, messages, probes }
}
const LONG = sessionOf('long', 94, FIRST_TURNS_OF_PIECES)
const SHORT = ['a', 'b', 'c'].map((id) => sessionOf(id, 6))
// Three probes could all agree by luck, so a clear result takes more.
const SEVEN = [...'abcdefg'].map((id) => sessionOf(id, 6))

/** Summaries keep nothing, the reader copies the code if it is there, and judges give it 3. */
function script({ system, text }) {
  if (system === JUDGE_PROMPT) {
    const { candidates, expected } = JSON.parse(text)
    const marks = Object.entries(candidates).map(([label, reply]) => [label, reply.includes(expected[0]) ? 3 : 0])
    return JSON.stringify(Object.fromEntries(marks))
  }
  if (system !== READER_PROMPT) return 'They talked.'
  const [, turn] = /Question: Which locker(\d+)/.exec(text)
  return new RegExp(`code-\\w+-${turn}-x`).exec(text)?.[0] ?? 'No idea.'
}

const serveScript = (reply = script) => serve({ reply })
const run = (options) => reproduce({ out: join(scratch(), 'out'), cacheDir: scratch(), retries: 0, ...options })
const claimOf = ({ claims }, id) => claims.find((claim) => claim.id === id)

describe('calls, tokens and retention', () => {
  it('measures the bundled 94 turns whole and cut, and calls nothing though there are keys', async () => {
    const server = await serveScript()
    const cwd = scratch()
    const { code, stdout } = await runCli(['reproduce', '--limit', '1', '--out', 'out'], { cwd, env: server.env })
    expect(code).toBe(0)
    expect(server.load.calls).toBe(0)
    const claims = readCsv(cwd, 'out', 'claims.csv')
    // One session gives no interval.
    expect(claims.map(({ verdict }) => verdict)).toEqual(['does not hold', ...Array(5).fill('inconclusive')])
    expect(stdout.startsWith(claims[0].claim)).toBe(true)
    for (const { claim, verdict, published, note } of claims) {
      for (const part of [`${claim}: ${verdict}`, published, note]) expect(stdout).toContain(part)
    }

    const cells = readCsv(cwd, 'out', 'cells.csv')
    expect(cells).toHaveLength(5 * 2 * 3)
    expect(new Set(cells.map((row) => `${row.window}/${row.output_reserve}`))).toEqual(
      new Set(['8192/512', '32768/512', '131072/512', '131072/4096', '1048576/2048']),
    )
    expect(new Set(cells.map((row) => `${row.corpus} ${row.sessions}`))).toEqual(new Set(['whole 1', 'cut 14']))
    expect(new Set(cells.map((row) => row.probes)).size).toBe(1)
    expect(new Set(cells.map((row) => row.retained_low))).toEqual(new Set(['']))
  })

  it("judges Compact's price against its published range", async () => {
    const price = claimOf(await run({ sessions: [LONG], cells: [EDGE] }), 'compact-price')
    // The turns never pass the threshold, so the first summary is the only one.
    expect(price).toMatchObject({ verdict: 'does not hold', ours: { corpus: 'whole', value: 1, sessions: 1 } })
  })

  it.each([
    ['openai:any', 'holds'],
    ['extractive', 'inconclusive'],
  ])(
    "on turns that pass the threshold early, with summaries by %s, Compact's price: %s",
    async (summarizer, verdict) => {
      const messages = LONG.messages.map((one) => ({ ...one, content: `${one.content}${' so it is'.repeat(58)}` }))
      await serveScript(() => 'so it is '.repeat(200))
      const result = await run({ sessions: [{ ...LONG, messages }], cells: [EDGE], summarizer })
      expect(claimOf(result, 'compact-price').verdict).toBe(verdict)
    },
  )

  it.each([
    ['openai:any', 'does not hold'],
    ['extractive', 'inconclusive'],
  ])('with no reader and summaries by %s, a quality claim is tested on retention: %s', async (summarizer, verdict) => {
    await serveScript()
    const claim = claimOf(await run({ sessions: SEVEN, cells: [HIGH], summarizer }), 'compact-leads-128k')
    expect(claim).toMatchObject({ verdict, ours: { unit: 'share retained', probes: 7 } })
    expect(claim.note).toMatch(/proxy.*gemma4 31b/)
  })

  it('takes the ratio of tokens session by session, over all the cells', async () => {
    const result = await run({ sessions: [sessionOf('a', 6), sessionOf('b', 20)] })
    const rows = result.runs.flatMap(({ dir }) => readCsv(dir, 'sessions.csv'))
    const total = (session, strategy) =>
      rows
        .filter((row) => row.session === session && row.strategy === strategy)
        .reduce((sum, row) => sum + +row.total_tokens, 0)
    const [a, b] = ['a', 'b'].map((id) => Math.log(total(id, 'thrift') / total(id, 'naive')))
    const figure = claimOf(result, 'thrift-cheapest').figures.find(({ measure }) => measure.includes('naive'))
    expect(Math.log(figure.value)).toBeCloseTo((a + b) / 2)
    // Student's t for one degree of freedom.
    expect(Math.log(figure.high)).toBeCloseTo((a + b) / 2 + (12.706 * Math.abs(a - b)) / 2)
  })

  it('judges the cheapest at each window, and lets no sum hide one that disagrees', async () => {
    // Turns share a fifth of their words. That passes Thrift's bar in a roomy window, and not in a tight one.
    const wordy = [...'abc'].map((id, extra) => {
      const session = sessionOf(id, 24 + extra)
      const messages = session.messages.map((one, place) => {
        const own = [...'abcdefgh'].map((letter) => `entry${letter}${place}`).join(' ')
        const more = one.role === 'user' ? `Harbour ledger ${own}` : `Entry ${id}${place} is due. `.repeat(100)
        return { ...one, content: `${one.content} ${more}` }
      })
      return { ...session, messages }
    })
    await serveScript(() => 'so it is '.repeat(200))
    const result = await run({ sessions: wordy, summarizer: 'openai:any' })
    const { verdict, windows, note } = claimOf(result, 'thrift-cheapest')
    expect(windows.map(({ window }) => window)).toEqual([8192, 32768, 131072, 1048576])
    expect(windows[0].verdict, note).toBe('holds')
    expect([windows[3].verdict, verdict]).not.toContain('holds')

    const totalOf = (id, name) =>
      +readCsv(result.runs[0].dir, 'sessions.csv').find((row) => row.session === id && row.strategy === name)
        .total_tokens
    const ratios = [...'abc'].map((id) => totalOf(id, 'thrift') / totalOf(id, 'naive'))
    const row = readCsv(result.dir, 'figures.csv').findLast(({ measure }) => measure.endsWith("naive's at 8,192"))
    expect(row).toMatchObject({ window: '8192', window_verdict: 'holds' })
    expect(+row.ours).toBeCloseTo(Math.cbrt(ratios[0] * ratios[1] * ratios[2]), 3)
  })

  it('counts two cut sessions as two, not as 28', async () => {
    const sessions = [LONG, sessionOf('second', 94, FIRST_TURNS_OF_PIECES)]
    const { figures } = claimOf(await run({ sessions, cells: [EDGE] }), 'compact-price')
    expect(figures.find(({ corpus }) => corpus === 'cut')).toMatchObject({ sessions: 28, independentSessions: 2 })
  })

  it('does not judge a claim in a cell whose window was changed', async () => {
    const result = await run({ sessions: [LONG], cells: [{ ...EDGE, window: 4096 }] })
    expect(claimOf(result, 'compact-price')).toMatchObject({
      verdict: 'not measured',
      note: expect.stringContaining('8,192'),
    })
  })
})

describe('against a scripted server', () => {
  it('runs all five cells with three judges, after an estimate that calls nothing', async () => {
    const server = await serveScript()
    const place = { cwd: scratch({ 'sessions.json': SHORT }), env: server.env }
    const args = ['reproduce', 'sessions.json', '--model', 'openai:any', ...JUDGES.flatMap((one) => ['--judge', one])]
    const estimate = await runCli([...args, '--estimate'], place)
    expect(estimate).toMatchObject({ code: 0, stdout: expect.stringContaining('anthropic:second') })
    expect(server.load.calls).toBe(0)

    expect((await runCli([...args, '--out', 'out'], place)).code).toBe(0)
    expect(new Set(server.requests.map(({ model }) => model))).toEqual(new Set(['any', 'first', 'second', 'third']))
    const quality = readCsv(place.cwd, 'out', 'claims.csv').slice(2, 5)
    // Thrift and naive always have the code, and Compact never has.
    expect(quality.map(({ ours, unit, verdict }) => [ours, unit, verdict])).toEqual([
      ['0', 'marks of 3', 'inconclusive'],
      ['-3', 'marks of 3', 'inconclusive'],
      ['-3', 'marks of 3', 'inconclusive'],
    ])
  })

  it.each([
    ['openai:google/gemma-4-31B-it', JUDGES.slice(0, 1), 'does not hold', -3, /^[^.]*\.$/],
    ['openai:another', JUDGES.slice(0, 1), 'does not hold', -3, /openai:another/],
    ['openai:gemma4:31b', [], 'does not hold', -1, /no judges/],
  ])('with %s and judges %j, a clear loss is: %s', async (model, judges, verdict, value, note) => {
    await serveScript()
    const result = await run({ sessions: [LONG, ...SEVEN], cells: [EDGE, { ...HIGH, model }], judges })
    const claim = claimOf(result, 'compact-leads-128k')
    expect(claim).toMatchObject({ verdict, ours: { corpus: 'uncut', value, sessions: 8, probes: 21 } })
    const cut = claim.figures.find(({ corpus }) => corpus === 'cut')
    expect(cut).toMatchObject({ value, sessions: 14, independentSessions: 1, probes: 14, lean: 'neither' })
    expect(claim.note).toMatch(note)
    expect(claimOf(result, 'thrift-wins-tight').ours.unit).toBe('share retained')
  })

  it.each([
    ['openai:any', 'holds'],
    ['extractive', 'inconclusive'],
  ])('with summaries by %s, a clear win is: %s', async (summarizer, verdict) => {
    const distracted = (request) =>
      request.text.includes('Go on to 1.') || request.text.includes('compacted') ? 'Hm.' : script(request)
    await serveScript(distracted)
    const result = await run({ sessions: SEVEN, cells: [EDGE], reader: 'openai:any', summarizer })
    expect(claimOf(result, 'thrift-wins-tight')).toMatchObject({ verdict, ours: { value: 1, unit: 'match of 1' } })
  })

  it('pays no judge to settle a fate, which it does not report', async () => {
    const moved = 'The locker0 combination moved from code-a-0-x to another.'
    const server = await serveScript((request) => (request.model === 'writer' ? moved : script(request)))
    const options = { sessions: [SHORT[0]], summarizer: 'openai:writer', reader: 'openai:any', judges: [JUDGES[0]] }
    const { runs } = await run({ ...options, cells: [EDGE] })
    expect(runs[0].rows.map(({ fate }) => fate)).toContain('unclear')
    const toJudge = server.requests.filter(({ model }) => model === 'first')
    expect(new Set(toJudge.map(({ system }) => system))).toEqual(new Set([JUDGE_PROMPT]))
  })

  it("leaves a context past the reader's limit out of that pair only", async () => {
    const tooLong = ({ system, text }) => system === READER_PROMPT && /code-a-.*Go on to 1\./s.test(text)
    await serveScript((request) => (tooLong(request) ? { fault: 'overflow' } : script(request)))
    const result = await run({ sessions: SHORT, cells: [EDGE], model: 'openai:any' })
    expect(result.complete).toBe(true)
    expect(claimOf(result, 'thrift-wins-tight').figures.slice(-2)).toMatchObject([
      { measure: "thrift's score less compact's", value: 1, probes: 3 },
      { measure: "thrift's score less naive's", value: 0, probes: 2 },
    ])
  })

  it('exits 3 with no verdict after an outage in one cell, and resumes to the result of a clean run', async () => {
    let down = true
    const server = await serveScript((request) =>
      down && request.model === 'two' ? { fault: 'server-error' } : script(request),
    )
    const cells = [
      { ...EDGE, model: 'openai:one' },
      { ...HIGH, model: 'openai:two' },
    ]
    const cwd = scratch({ 'sessions.json': SHORT, 'cells.yaml': { paths: 'sessions.json', retries: 0, cells } })
    const args = ['reproduce', '--config', 'cells.yaml', '--out', 'out']
    expect(await runCli(args, { cwd, env: server.env })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('--resume --out out'),
    })
    expect(readCsv(cwd, 'out', 'claims.csv').map(({ verdict, ours }) => verdict + ours)).toEqual(
      Array(6).fill('not measured'),
    )

    down = false
    expect((await runCli([...args, '--resume'], { cwd, env: server.env })).code).toBe(0)
    const clean = await run({ sessions: SHORT, cells })
    for (const name of ['claims.csv', 'figures.csv', 'cells.csv']) {
      expect(readFileSync(join(cwd, 'out', name), 'utf8')).toBe(readFileSync(join(clean.dir, name), 'utf8'))
    }
  })

  it('keeps all the cells together under one cost cap', async () => {
    await serveScript()
    const models = { 'openai:any': { price: { input: 1000, output: 0 } } }
    const options = { sessions: SHORT, model: 'openai:any', models, cacheDir: false, concurrency: 1 }
    const spent = ({ runs }) => runs.flatMap(({ spend }) => spend).reduce((sum, { usd }) => sum + usd, 0)
    const maxCost = 2.5 * spent(await run({ ...options, cells: [EDGE] }))
    const result = await run({ ...options, maxCost })
    expect(result.complete).toBe(false)
    expect(result.runs[0].complete).toBe(true)
    expect(spent(result)).toBeLessThanOrEqual(maxCost)
  })
})

describe('bad input', () => {
  it.each([
    [{ cells: [EDGE, EDGE] }, /another cell has that name/],
    [{ cells: [{ ...EDGE, name: '../up' }] }, /names a folder/],
    [{ cells: [EDGE, { ...HIGH, outputReserve: 131072 }] }, /"control-high": its outputReserve/],
    [{ judges: JUDGES }, /--reader/],
    [{ limit: 0 }, /--limit/],
  ])('is refused before anything is written: %j', async (options, message) => {
    const out = join(scratch(), 'out')
    await expect(run({ sessions: SHORT, out, ...options })).rejects.toThrow(message)
    expect(existsSync(out)).toBe(false)
  })

  it('names the line of a config key that the protocol fixes', () => {
    const file = join(scratch({ 'cells.yaml': 'version: 1\nwindows: 4096\n' }), 'cells.yaml')
    expect(() => readReproduceConfig(file)).toThrow(/line 2: windows/)
  })
})
