// Stored results hold only the ids of their probes. They have to stay comparable when the miner, a reader or the dataset changes.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { bench, compare, gate, updateBaseline } from '../src/index.js'
import { mineAt } from '../src/probes/mine/mine-at.js'
import { readCsv, scratch } from './run-cli.js'

vi.mock('../src/probes/mine/mine-at.js', { spy: true })

const stored = (name) => join(import.meta.dirname, 'stored', 'v1-mined', name)
const paths = ['chat.jsonl', 'claude-code.jsonl', 'codex.jsonl'].map(stored)
const data = { paths, windows: [2000], jobs: 1 }

function copied(name) {
  const dir = join(scratch(), name)
  cpSync(stored(name), dir, { recursive: true })
  return dir
}

describe('results of format version 1', () => {
  it('a baseline on transcripts gates on all the probes that it has', async () => {
    const { verdict, arms } = await gate({ baseline: stored('baseline'), out: scratch() })
    const { probes } = JSON.parse(readFileSync(stored('baseline/baseline.json'), 'utf8'))
    expect([verdict, arms[0].difference.probes]).toEqual(['pass', probes.flatMap(({ ids }) => ids).length])
  })

  it('a baseline on the bundled dataset gates, though the dataset has more probes now', async () => {
    expect((await gate({ baseline: stored('bundled-baseline'), out: scratch() })).verdict).toBe('pass')
  })

  it('an unfinished run goes on with its own probes and strategies, to the results that it would have had', async () => {
    const out = copied('unfinished')
    expect((await bench({ ...data, out, resume: true })).complete).toBe(true)
    const scores = (rows) => rows.map((row) => [row.session, row.probe, row.strategy, row.expected, row.retained])
    expect(scores(readCsv(out, 'probes.csv'))).toEqual(scores(readCsv(stored('finished-probes.csv'))))
  })

  it('a run compares with a new one on the probes that both have', async () => {
    const before = await bench({ ...data, out: copied('unfinished'), resume: true })
    const after = await bench({ ...data, strategies: ['tail'], out: scratch() })
    const { arms, caveats } = await compare(before.dir, after.dir, { out: scratch() })
    expect(arms.find(({ strategy }) => strategy === 'tail').verdict).toBe('pass')
    expect(caveats.join()).toMatch(/\d+ probes that only one has/)
  })

  it('a session that reads differently is named, with the cure', async () => {
    const edited = join(scratch(), 'chat.jsonl')
    writeFileSync(edited, readFileSync(paths[0], 'utf8').replace('"content":"', '"content":"Well. '))
    const gating = gate({ baseline: stored('baseline'), paths: [edited, ...paths.slice(1)], out: scratch() })
    await expect(gating).rejects.toThrow(/session "billing" differs.*--update-baseline/)
  })
})

describe('a new baseline', () => {
  async function written() {
    const baseline = scratch()
    const { file } = await updateBaseline({ ...data, strategies: ['tail'], baseline, out: scratch() })
    return { baseline, text: readFileSync(file, 'utf8') }
  }

  it('gates on its own probes whatever the miner would find now', async () => {
    const { baseline } = await written()
    vi.mocked(mineAt).mockClear()
    expect((await gate({ baseline, jobs: 1, out: scratch() })).verdict).toBe('pass')
    expect(mineAt).not.toHaveBeenCalled()
  })

  it('is the same each time, and holds no words of a session', async () => {
    const [first, second] = [await written(), await written()]
    const relative = (text) => JSON.parse(text).sessions
    expect(relative(first.text)).toEqual(relative(second.text))
    const sealed = Buffer.from(relative(first.text)[1].sealedProbes, 'base64').toString('latin1')
    expect(first.text + sealed).not.toMatch(/never push/i)
  })
})
