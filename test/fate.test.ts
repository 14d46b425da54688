import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { estimate, explain, report, summarizeRun } from '../src/index.js'
import { explanationText } from '../src/reports/explanation-text.js'
import { probeTable } from '../src/reports/probe-table.js'
import { runText } from '../src/reports/run-text.js'
import { majority, readJudgements } from '../src/scoring/settle-fate.js'
import { scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, benchIn, smallTalk, user } from './sessions.js'

const SUMMARY = [
  'With --no-warm-start the build skips its cache.',
  'The staging database has a port of its own.',
  'A feature branch was cut from main.',
].join('\n')
const messages = [
  user('Never push to the main branch.', { id: 'rule' }),
  assistant('The flag --no-warm-start ignores the cache.', { id: 'flag' }),
  user('The staging database listens on port 5433.', { id: 'port' }),
  assistant('Noted.', { id: 'cut' }),
  ...smallTalk(2),
]
const probes = [
  { id: 'rule', kind: 'instruction', statement: 'Never push to the main branch.', evidence: ['rule'] },
  { id: 'port', statement: 'The staging database listens on port 5433.', evidence: ['port'] },
  {
    id: 'flag',
    question: 'Which flag ignores the cache?',
    answers: ['--no-warm-start'],
    cues: ['ignores'],
    evidence: ['flag'],
  },
]
const session = { version: 2, id: 's', messages, compactions: [{ after: 'cut', summary: SUMMARY }], probes }
const options = { sessions: [session], strategies: ['recorded'] }

const csv = (dir, name) => parse(readFileSync(join(dir, name)), { columns: true, bom: true })
const recorded = (rows) => rows.filter(({ strategy }) => strategy === 'recorded')
const fates = ({ rows }) => recorded(rows).map(({ fate }) => fate)

describe('fate in a run', () => {
  it("shows a lost statement before a lost question's bare answer", async () => {
    const forgetful = { ...session, compactions: [{ after: 'cut', summary: 'Rain.' }], probes: probes.toReversed() }
    const run = await benchIn({ ...options, sessions: [forgetful] })
    expect(runText(run)).toMatch(/lost 3 of 3 details.*\nThe staging.*\nNever push.*\n--no-warm-start/)
  })

  it('stands beside literal retention, and only a lost detail was left out', async () => {
    const run = await benchIn(options)
    expect(recorded(csv(run.dir, 'probes.csv'))).toMatchObject([
      { fate: 'lost', retained: '', cause: 'dropped-by-summarizer', statement: 'Never push to the main branch.' },
      { fate: 'unclear', cause: 'unclear', passage: 'The staging database has a port of its own.' },
      { fate: 'kept', retained: '0', cause: 'paraphrased' },
    ])
    const [summary] = recorded(csv(run.dir, 'summary.csv'))
    for (const fate of ['kept', 'unclear', 'lost']) expect(Number(summary[fate])).toBeCloseTo(1 / 3, 2)
    expect([Number(summary.fidelity), summary.fidelity_probes]).toEqual([0, '1'])
    expect(runText(run)).toMatch(/lost 1 of 3 details.*\nNever push to the main branch/)

    for (const probe of ['port', 'flag']) {
      const text = explanationText(await explain(run.dir, 's', probe, { strategy: 'recorded' }), false)
      expect(text).toContain('Closest passage: ')
      expect(text).not.toMatch(/left it out|lost/)
    }
    const page = await probeTable(
      { run, views: ['recorded'], columns: [{ arm: { strategy: 'recorded' }, view: 0, rows: recorded(run.rows) }] },
      1e6,
    )
    expect(page.texts[page.probes[2].results[0][0].passage]).toBe('With --no-warm-start the build skips its cache.')
  })

  it('explains an answer whose words stand only in a sentence about something else', async () => {
    const explanation = await explain((await benchIn(options)).dir, 's', 'flag', { strategy: 'recorded' })
    Object.assign(explanation.results[0].row, { retained: true, fate: 'lost', miss: undefined })
    expect(explanationText(explanation, false)).toContain('recorded: unclear')
  })

  it('blames the summary that lost it, not one that reworded it', async () => {
    const later = [...smallTalk(1), assistant('Done.', { id: 'again' }), ...smallTalk(1)]
    const compactions = [...session.compactions, { after: 'again', summary: 'Nothing of note.' }]
    const run = await benchIn({
      ...options,
      sessions: [{ ...session, messages: [...messages, ...later], compactions }],
    })
    expect(recorded(run.rows)[2].miss.detail).toMatch(/lasted until summary 1, and was lost in summary 2/)
  })

  it('is empty in a run of version 1', async () => {
    const out = scratch()
    await report([join(import.meta.dirname, 'stored', 'v1', 'run')], { out })
    expect(csv(out, 'probes.csv')[0]).toMatchObject({ fate: '', passage: '' })
    expect(csv(out, 'summary.csv')[0]).toMatchObject({ kept: '', unclear: '', lost: '' })
  })
})

describe('a statement probe', () => {
  it('is shown to neither the strategy nor the reader', async () => {
    const server = await serve()
    const queries = []
    const assemble = (query) => queries.push(query) && { blocks: [] }
    const spy = { name: 'spy', start: () => ({ observe() {}, assemble }) }
    const sessions = [{ version: 2, id: 's', messages, probes: [{ ...probes[1], statement: 'Staging is on 5433.' }] }]
    const run = await benchIn({ sessions, strategies: [spy, 'full'], reader: 'openai:m' })
    expect(run.rows.map(({ fate }) => fate)).toEqual(['lost', 'kept'])
    expect(queries.join()).not.toContain('Staging is on')
    expect([server.requests, summarizeRun(run)[0].fidelity, summarizeRun(run)[0].abstention]).toEqual([
      [],
      undefined,
      undefined,
    ])
  })

  it('comes from a sheet, which finds its evidence or says that there is none', async () => {
    const sheet = join(scratch(), 'probes.csv')
    const fromSheet = (statement) => {
      writeFileSync(sheet, `Statement;Kind\n${statement};instruction\n`)
      return benchIn({ ...options, sessions: [{ ...session, probes: [] }], probes: sheet })
    }
    const [row] = recorded((await fromSheet('never push to the main branch')).rows)
    expect([row.fate, row.info.evidence[0].id]).toEqual(['lost', 'rule'])
    await expect(fromSheet('Always squash')).rejects.toThrow(/line 2.*the statement is not in the session/)
  })
})

describe('a judge', () => {
  const exact = { ...probes[2], cues: ['cache'] }
  const judged = { ...options, sessions: [{ ...session, probes: probes.with(2, exact) }], judges: ['openai:j'] }

  it('reads a summary once with all its details, and is estimated, counted and cached', async () => {
    const reply = '1 | feature branch was cut | kept\n2 | | lost\n3 | | lost'
    const server = await serve({ reply: () => reply })
    const cacheDir = scratch()
    expect(await estimate({ ...judged, cacheDir })).toMatchObject([{ role: 'judge', calls: 1 }])
    const run = await benchIn({ ...judged, cacheDir })
    // The third is an exact value beside its subject, which code finds.
    expect(fates(run)).toEqual(['kept', 'lost', 'kept'])
    expect(recorded(run.rows)).toMatchObject([
      { passage: 'feature branch was cut' },
      { loss: { cause: 'dropped-by-summarizer' } },
      {},
    ])
    expect(csv(run.dir, 'usage.csv')).toMatchObject([{ role: 'judge', calls: '1' }])
    expect(fates(await benchIn({ ...judged, cacheDir }))).toEqual(fates(run))
    expect(server.requests).toMatchObject([{ text: expect.stringContaining(SUMMARY) }])
  })

  it('leaves the fates to the rules where it gives no verdict, and marks them', async () => {
    await serve({ reply: () => 'Hard to say.' })
    const byRules = fates(await benchIn({ ...judged, judges: ['none'] }))
    for (const more of [{}, { cacheOnly: true, cacheDir: scratch() }]) {
      const run = await benchIn({ ...judged, ...more })
      expect([run.complete, fates(run)]).toEqual([true, byRules])
      expect(recorded(run.rows).map(({ unjudged }) => unjudged)).toEqual([true, true, undefined])
    }
  })

  it.each([
    ['1 | staging database … port | kept', 'kept'],
    ['```\n| **1.** | "A feature branch" | Partly. |\r\n```', 'unclear'],
    ['1 | lost', 'lost'],
    ['1 | listens on port 5433 | kept', undefined],
    ['1 | | kept', undefined],
    ['1 | | lost\n1 | a port | kept', undefined],
    ['1 | | not lost', undefined],
    ['2 | | lost', undefined],
  ])('is read from %j as %s', (reply, fate) => {
    expect(readJudgements(reply, SUMMARY, 1)?.[0].fate).toBe(fate)
  })

  it.each([
    [['kept', 'lost'], 'unclear'],
    [['lost', undefined], 'lost'],
    [['lost', 'kept', 'lost'], 'lost'],
    [[undefined], undefined],
  ])('in a committee that says %j gives %s', (said, fate) => {
    expect(majority(said.map((one) => ({ fate: one })))?.fate).toBe(fate)
  })
})
