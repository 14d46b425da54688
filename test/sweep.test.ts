import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { defineStrategy, gate, readConfig, report, summarizeRun, updateBaseline } from '../src/index.js'
import { toText } from '../src/reports/render/text.js'
import { sweepBlocks } from '../src/reports/sweeps.js'
import { findListed } from '../src/settings/sweep.js'
import { scratch } from './run-cli.js'
import { benchIn, lockerSession } from './sessions.js'

const sessions = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => lockerSession(id, { facts: 4, gap: 1 }))
const base = { sessions, windows: [4096], jobs: 1 }
const read = (run, name) => readFileSync(join(run.dir, name), 'utf8')
const labels = (run) => summarizeRun(run).map(({ strategy }) => strategy)
const textOf = (run) => toText(sweepBlocks(run))

/** A locker takes two turns, so the newest `turns` hold the codes of half as many. */
const newest = defineStrategy('newest', { turns: 2, note: '', maxTokens: 0 }, (_setting, { turns }) => {
  const history = []
  return {
    observe: (turn) => void history.push(turn),
    assemble: () => ({ blocks: history.slice(-turns).flatMap(({ items }) => items.map(({ text }) => text)) }),
  }
})
const sweeping = (parameters, more) => benchIn({ ...base, strategies: [{ use: newest, parameters }], ...more })

describe('a list of values', () => {
  it('runs each, and reports what is kept and paid against it', async () => {
    const run = await sweeping({ turns: [2, 8, 9] })
    const rows = parse(read(run, 'sweep.csv'), { columns: true })
    expect(rows.map((row) => [row.strategy, row.parameter_turns, row.fidelity, row.lost, row.fidelity_behind])).toEqual(
      [
        ['newest:turns=2', '2', '0.25', '0.75', '1'],
        ['newest:turns=8', '8', '1', '0', '0'],
        ['newest:turns=9', '9', '1', '0', '0'],
      ],
    )
    const finding = 'On fidelity, turns=8 is clearly better than turns=2, and cannot be told from turns=9.'
    expect(textOf(run)).toContain(finding)
    expect(textOf(run)).toContain('On details lost, turns=8 is clearly better than turns=2')
    expect(textOf(run)).toContain('turns=8 and turns=9 gave the same figures.')
    expect(read(run, 'report.html')).toContain(finding)
  })

  it('makes a product with other lists, under the label given', async () => {
    const parameters = { turns: [2, 4], note: 'fixed', maxTokens: ['1k', 0] }
    const run = await benchIn({ ...base, strategies: [{ use: newest, label: 'n', parameters }] })
    expect(labels(run)).toEqual([
      'n:turns=2:maxTokens=1000',
      'n:turns=2:maxTokens=0',
      'n:turns=4:maxTokens=1000',
      'n:turns=4:maxTokens=0',
    ])
  })

  it('claims no difference from one session, or where nothing differs', async () => {
    const alone = await sweeping({ turns: [2, 8] }, { sessions: sessions.slice(0, 1) })
    expect(textOf(alone)).toContain('One session cannot tell the values apart')
    expect(textOf(await sweeping({ turns: [20, 30] }))).toContain('Every value gave the same figures')
  })

  it('names no winner on mined questions, as the rest of the report does not', async () => {
    const mined = sessions.map((one) => ({
      ...one,
      probes: one.probes.map((probe) => ({ ...probe, origin: 'mined' })),
    }))
    const run = await sweeping({ turns: [2, 8] }, { sessions: mined })
    expect(textOf(run)).toContain('On fidelity, turns=8 is ahead of turns=2, which names no winner: mined questions')
    expect(parse(read(run, 'sweep.csv'), { columns: true })[0].fidelity_behind).toBe('')
  })

  it('compares dollars where the agent has a price', async () => {
    const models = { 'openai:mine': { price: { input: 1000, output: 1000 } } }
    const run = await sweeping({ turns: [8, 1] }, { priceAs: 'openai:mine', models })
    expect(textOf(run)).toMatch(/turns=1 costs least \(\$[\d.]+\) and turns=8 most/)
  })

  it('says that the extractive summarizer stood in', async () => {
    const strategies = [{ use: 'compact-rolling', parameters: { keepShare: [0.1, 0.4] } }]
    const run = await benchIn({ ...base, sessions: [lockerSession('a')], windows: [1024], strategies })
    expect(textOf(run)).toContain('The extractive summarizer stood in for a model')
  })

  it('keeps a value as text on the page', async () => {
    const run = await sweeping({ note: ['<script>x()</script>', '=1+1'], turns: [2, 8] })
    expect(read(run, 'report.html')).not.toContain('<script>x()')
    expect(read(run, 'sweep.csv')).toContain(",'=1+1,")
  })

  it.each([
    [{ turn: [1, 2] }, 'The strategy "newest" has no parameter "turn". It has: turns, note, maxTokens.'],
    [{ turns: [] }, 'The list for "turns" of "newest" is empty.'],
    [{ turns: [2, 4, 2] }, 'The list for "turns" of "newest" has 2 twice.'],
    [{ maxTokens: ['8k', 8000] }, '"newest:maxTokens=8000" is listed twice. List each value once'],
    [{ turns: [2, 'many'] }, 'The parameter "turns" of "newest" is "many".'],
    [{ turns: [...Array(11).keys()], maxTokens: [...Array(10).keys()] }, 'make 110 combinations'],
  ])('is refused as %j', async (parameters, message) => {
    await expect(sweeping(parameters)).rejects.toThrow(message)
  })
})

describe('a sweep', () => {
  const strategies = [{ use: 'ranked', parameters: { recentTurns: [1, 3] } }]
  const options = { ...base, windows: [700], strategies }

  it("is read from a config, for a plugin's parameters too", async () => {
    const dir = scratch()
    writeFileSync(
      join(dir, 'last.mjs'),
      'export const parameters = { keep: 1 }\nexport default (messages, { parameters }) => messages.slice(-parameters.keep)',
    )
    writeFileSync(
      join(dir, 'c.yaml'),
      'version: 1\nstrategies:\n  - { use: ./last.mjs, parameters: { keep: [1, 99] } }',
    )
    const run = await benchIn({ ...readConfig(join(dir, 'c.yaml')), ...base })
    expect(summarizeRun(run).map(({ strategy, fidelity }) => [strategy, fidelity.mean])).toEqual([
      ['last:keep=1', 0],
      ['last:keep=99', 1],
    ])
  }, 60_000)

  it('is picked by its name, and one of it by its label', () => {
    const listed = [{ use: 'pi', parameters: { keepTokens: ['2k', '4k'], trigger: 0.5 } }]
    expect(findListed(listed, 'pi')).toBe(listed[0])
    expect(findListed(listed, 'pi:keepTokens=4000')?.parameters).toEqual({ keepTokens: '4k', trigger: 0.5 })
    expect(findListed(listed, 'pi:keepTokens=5000')).toBeUndefined()
  })

  it('gives the same figures from shards and after a resume', async () => {
    const whole = await benchIn(options)
    const expected = read(whole, 'sweep.csv')
    const shards = await Promise.all([1, 2].map((index) => benchIn({ ...options, shard: { index, count: 2 } })))
    const merged = await report(
      shards.map(({ dir }) => dir),
      { out: join(scratch(), 'merged') },
    )
    expect(read(merged, 'sweep.csv')).toBe(expected)

    const stop = new AbortController()
    const begun = await benchIn({ ...options, signal: stop.signal, onProgress: (done) => done > 0 && stop.abort() })
    expect(begun.complete).toBe(false)
    expect(read(await benchIn({ ...options, out: begun.dir, resume: true }), 'sweep.csv')).toBe(expected)
  })

  it('is gated value by value, against a baseline that remembers it', async () => {
    const baseline = join(scratch(), 'baseline')
    await updateBaseline({ ...options, baseline, out: join(scratch(), 'out') })
    const comparison = await gate({ sessions, baseline, out: join(scratch(), 'out') })
    expect(comparison.verdict).toBe('pass')
    expect(comparison.arms.map(({ strategy }) => strategy)).toEqual(['ranked:recentTurns=1', 'ranked:recentTurns=3'])
  })
})
