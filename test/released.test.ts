// What users wrote programs against and stored has to keep working. Never edit test/stored: add a folder for a new version.
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import * as bothways from '../src/index.js'
import { scratch } from './run-cli.js'

const stored = (name) => join(import.meta.dirname, 'stored', 'v1', name)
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

it('the package exports what it did, and nothing by accident', async () => {
  await expect(`${Object.keys(bothways).sort().join('\n')}\n`).toMatchFileSnapshot('exports.txt')
})
