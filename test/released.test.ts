// What users wrote programs against and stored has to keep working. Never edit test/stored: add a folder for a new version.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import * as bothways from '../src/index.js'
import { readAll } from './read-files.js'
import { scratch } from './run-cli.js'

const stored = (name, version = 'v1') => join(import.meta.dirname, 'stored', version, name)
const scores = (run) => bothways.summarizeRun(run).map(({ strategy, score }) => [strategy, score.mean])
const SCORES = [
  ['none', 0],
  ['tail', 1],
]

describe('files of format version 1', () => {
  it('a run opens, with its contexts', async () => {
    expect(scores(await bothways.report([stored('run')], { out: scratch() }))).toEqual(SCORES)
    const { results } = await bothways.explain(stored('run'), 'a', 'p1', { strategy: 'tail' })
    expect(results[0].context).toContain('user: The locker code is KX7001.')
  })

  it('a config, its sessions and its cache give that run again with no call', async () => {
    const run = await bothways.bench({ ...bothways.readConfig(stored('config.yaml')), cacheOnly: true, out: scratch() })
    expect([run.complete, scores(run)]).toEqual([true, SCORES])
  })

  it('a baseline gates', async () => {
    const { verdict } = await bothways.gate({
      baseline: stored('baseline'),
      paths: [stored('sessions.jsonl')],
      out: scratch(),
    })
    expect(verdict).toBe('pass')
  })
})

describe('files of format version 2', () => {
  const sessions = stored('sessions.jsonl', 'v2')

  it('a session opens with its statement, and with what the agent had beside the summary', async () => {
    const [session] = (await readAll(sessions)).sessions
    expect(session.probes[0].statement).toBe('Never push to the main branch.')
    expect(session.compactions).toMatchObject([
      { kept: ['m3'], putBack: 'Project notes: indent with tabs.', unseenTokens: 900 },
    ])
  })

  it('a run opens, with its fates and contexts', async () => {
    const { results } = await bothways.explain(stored('run', 'v2'), 'a', 'p1', { strategy: 'recorded' })
    expect(results[0].context).toContain('Project notes: indent with tabs.')
    const out = scratch()
    await bothways.report([stored('run', 'v2')], { out })
    const rows = parse(readFileSync(join(out, 'probes.csv')), { columns: true })
    const recorded = rows.filter(({ strategy }) => strategy === 'recorded')
    expect(recorded.map(({ fate }) => fate)).toEqual(['lost', 'lost', 'lost', 'lost', 'kept'])
  })

  it('a baseline gates', async () => {
    const { verdict } = await bothways.gate({ baseline: stored('baseline', 'v2'), paths: [sessions], out: scratch() })
    expect(verdict).toBe('pass')
  })
})

it('the package exports what it did, and nothing by accident', async () => {
  await expect(`${Object.keys(bothways).sort().join('\n')}\n`).toMatchFileSnapshot('exports.txt')
})
