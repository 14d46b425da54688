// A change of scorer must never look like a change of strategy.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readBaseline, writeBaseline } from '../src/gate/baseline-file.js'
import { scorecardOf } from '../src/gate/scorecard.js'
import { compareScorecards } from '../src/gate/verdict/compare-scorecards.js'
import { bench, loadRun, report } from '../src/index.js'
import { MIXED_SCORERS, SCORER } from '../src/store/manifest.js'
import { groupBy } from '../src/support/collections.js'
import { scratch } from './run-cli.js'
import { assistant, lockerSession, smallTalk, user } from './sessions.js'

const LIMITS = { margin: 0.05, maxCostIncrease: 0.25 }
const options = { sessions: ['a', 'b', 'c'].map((id) => lockerSession(id)), strategies: ['full'], jobs: 1 }
const present = async () => scorecardOf(await bench({ ...options, out: scratch() }), 'present')

/** The side with the first two probes of each session changed. */
function edited(side, fields, scorer) {
  const edit = (session) => ({
    ...session,
    probes: session.probes.map((probe, place) => (place < 2 ? { ...probe, ...fields } : probe)),
  })
  return { ...side, scorer, arms: side.arms.map((arm) => ({ ...arm, sessions: arm.sessions.map(edit) })) }
}

async function outcome(was, is, earlierScorer) {
  const side = await present()
  const { verdict, arms } = compareScorecards(edited(side, was, earlierScorer), edited(side, is, SCORER), LIMITS)
  return [verdict, arms[0].lost.length, arms[0].gained.length]
}

const statement = (said) => ({ group: 'statement', values: [undefined], said: [said] })

describe('two sides with different scorers', () => {
  it.each([
    [
      'a value that only the new one finds is no gain',
      { values: [0] },
      { values: [1], firstRule: [0] },
      ['pass', 0, 0],
    ],
    ['a better fate is no gain', statement(0), statement(1), ['pass', 0, 0]],
    ['a worse fate is no regression, and no pass', statement(1), statement(0), ['inconclusive', 0, 0]],
    ['a lost value is a regression', {}, { values: [0] }, ['regression', 6, 0]],
  ])('%s', async (_, was, is, expected) => {
    expect(await outcome(was, is, undefined)).toEqual(expected)
  })

  it('with one scorer, all of these count', async () => {
    expect(await outcome({ values: [0] }, { values: [1], firstRule: [0] }, SCORER)).toEqual(['pass', 0, 6])
    expect(await outcome(statement(1), statement(0), SCORER)).toEqual(['regression', 6, 0])
  })
})

describe('the scorer', () => {
  function forgetScorer(dir) {
    const file = join(dir, 'run.json')
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), scorer: undefined }))
  }

  // Once a scorer is released, a change to these counts needs a higher `SCORER`, unless the session's probes changed.
  it('gives recorded summaries the scores that its version stands for', async () => {
    const { rows } = await bench({ limit: 2, strategies: ['compact', 'compact-rolling'], jobs: 1, out: scratch() })
    const outcomes = groupBy(rows, ({ retained, fate }) => `${retained} ${fate}`)
    expect([
      SCORER,
      Object.fromEntries([...outcomes].map(([key, { length }]) => [key, length])),
    ]).toMatchInlineSnapshot(`
      [
        2,
        {
          "false kept": 1,
          "false lost": 71,
          "false unclear": 2,
          "true kept": 85,
          "true unclear": 7,
          "undefined undefined": 12,
        },
      ]
    `)
  })

  it('is stored with a baseline, as is what an earlier one would have found', async () => {
    const file = join(scratch(), 'baseline.json')
    writeBaseline(file, { scores: edited(await present(), { firstRule: [0] }, SCORER), sources: { strategies: [] } })
    const { scorer, arms } = readBaseline(file, 'stored').scores
    expect([scorer, arms[0].sessions[0].probes.flatMap(({ firstRule }) => firstRule)]).toEqual([SCORER, [0, 0, 1, 1]])
  })

  it('tells a value that a summary has without its cue apart', async () => {
    const probe = { question: 'How many loader threads run?', answers: ['8'], cues: ['workers'], evidence: ['m1'] }
    const messages = [user('Use 8 workers.'), assistant('Yes.'), ...smallTalk(2)]
    const session = {
      id: 'a',
      messages,
      probes: [probe],
      compactions: [{ after: 'm4', summary: 'Loader threads: 8.' }],
    }
    const run = await bench({ sessions: [session], strategies: ['recorded'], out: scratch() })
    expect(run.rows).toMatchObject([{ retained: true, unprompted: true }])
    expect(scorecardOf(run, 'run').arms[0].sessions[0].probes).toMatchObject([{ values: [1], firstRule: [0] }])
  })

  it('tells a name that the first one found inside a longer name apart', async () => {
    const probe = { question: 'Which host is the primary?', answers: ['prod-db'], evidence: ['m1'] }
    const messages = [
      user('The primary is prod-db.'),
      assistant('Yes.'),
      user('Read from prod-db-replica.'),
      assistant('Yes.'),
    ]
    const session = {
      id: 'a',
      messages,
      probes: [probe],
      compactions: [{ after: 'm4', summary: 'Use prod-db-replica.' }],
    }
    const run = await bench({ sessions: [session], strategies: ['recorded'], out: scratch() })
    expect(scorecardOf(run, 'run').arms[0].sessions[0].probes).toMatchObject([{ values: [0], firstRule: [1] }])
  })

  it('is mixed in a run that another release began', async () => {
    const { dir, manifest } = await bench({ ...options, out: scratch() })
    forgetScorer(dir)
    await bench({ ...options, out: dir, resume: true })
    expect([manifest.scorer, (await loadRun(dir)).manifest.scorer]).toEqual([SCORER, MIXED_SCORERS])
  })

  it('has to be the same in shards', async () => {
    const dirs = [scratch(), scratch()]
    for (const [place, out] of dirs.entries()) await bench({ ...options, out, shard: { index: place + 1, count: 2 } })
    forgetScorer(dirs[0])
    await expect(report(dirs, { out: scratch() })).rejects.toThrow(/another release/)
  })
})
