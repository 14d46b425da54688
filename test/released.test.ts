// What users wrote programs against and stored has to keep working. Never edit test/stored: add a folder for a new version.
import { cpSync, readFileSync } from 'node:fs'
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

describe('results of format version 2 on sessions with secrets, with mined probes', () => {
  const at = (name) => stored(name, 'v2-secrets')
  const options = { paths: [at('sessions.jsonl')], strategies: ['full', 'tail'], windows: [400], outputReserve: 50 }
  const copied = (name) => {
    const out = scratch()
    cpSync(at(name), out, { recursive: true })
    return out
  }

  it.each(['baseline', 'redacted-baseline', 'run', 'redacted-run'])(
    '%s gates, and does not turn redaction off',
    async (name) => {
      const { verdict, dir } = await bothways.gate({ ...options, baseline: at(name), out: scratch() })
      expect(verdict).toBe('pass')
      expect((await bothways.loadRun(join(dir, 'after'))).manifest.redacted.values).toBeGreaterThan(0)
    },
  )

  it.each(['run', 'redacted-run'])('%s goes on with the text that it began with', async (name) => {
    const resumed = { ...options, out: copied(name), resume: true }
    await expect(bothways.bench(resumed)).rejects.toThrow(/add --no-redact/)
    expect((await bothways.bench({ ...resumed, redact: false })).complete).toBe(true)
    expect(readFileSync(join(resumed.out, 'probes.csv'), 'utf8')).not.toContain('made-Up')
  })

  it('an exact run compares with a new one, which is redacted', async () => {
    const { dir } = await bothways.bench({ ...options, out: scratch() })
    expect((await bothways.compare(at('run'), dir, { out: scratch() })).verdict).toBe('pass')
  })
})

it('a session of format version 3 opens with its trim, which recorded follows and audit passes over', async () => {
  const [paths, out] = [[stored('sessions.jsonl', 'v3')], scratch()]
  await bothways.bench({ paths, strategies: ['recorded'], out })
  const { results } = await bothways.explain(out, 'a', 'p1', { strategy: 'recorded' })
  expect(results[0].context).toBe('user: The gate code is GT4410.\nassistant: Noted too.\n')
  expect((await bothways.audit({ paths, out: scratch() })).sessions).toEqual([])
})

describe('results of format version 3, with a recording', () => {
  const at = (name) => stored(name, 'v3-recorded')
  const options = () => ({
    ...bothways.readConfig(at('config.yaml')),
    recording: at('recording.jsonl'),
    out: scratch(),
  })
  const retained = (run) => bothways.summarizeRun(run).map(({ strategy, retained }) => [strategy, retained.mean])
  const RETAINED = [
    ['compact-rolling', 1],
    ['tail', 0],
  ]

  it('a run opens', async () => {
    expect(retained(await bothways.report([at('run')], { out: scratch() }))).toEqual(RETAINED)
  })

  it('the recording gives that run again with no call', async () => {
    expect(retained(await bothways.bench(options()))).toEqual(RETAINED)
  })

  it('a baseline gates', async () => {
    expect((await bothways.gate({ ...options(), baseline: at('baseline'), judges: ['none'] })).verdict).toBe('pass')
  })
})

it('the package exports what it did, and nothing by accident', async () => {
  await expect(`${Object.keys(bothways).sort().join('\n')}\n`).toMatchFileSnapshot('exports.txt')
})
