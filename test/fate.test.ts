import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { estimate, explain, report, summarizeRun } from '../src/index.js'
import { explanationText } from '../src/reports/explanation-text.js'
import { probeTable } from '../src/reports/probe-table.js'
import { runText } from '../src/reports/run-text.js'
import { FATE_PROMPT, fateRequest, majorityFate, readFate } from '../src/scoring/model-prompts.js'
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
  const judged = { ...options, judges: ['openai:j'] }

  it('settles only the unclear ones, with no reader, and is estimated, counted and cached', async () => {
    const server = await serve({ reply: () => '{"fate": "lost"}' })
    const cacheDir = scratch()
    expect(await estimate({ ...judged, cacheDir })).toMatchObject([{ role: 'judge', calls: 1 }])
    const run = await benchIn({ ...judged, cacheDir })
    expect(fates(run)).toEqual(['lost', 'lost', 'kept'])
    expect(recorded(run.rows)[1].loss.cause).toBe('dropped-by-summarizer')
    expect(csv(run.dir, 'usage.csv')).toMatchObject([{ role: 'judge', calls: '1' }])
    expect(fates(await benchIn({ ...judged, cacheDir }))).toEqual(fates(run))
    expect(server.requests).toMatchObject([{ system: FATE_PROMPT, text: expect.stringContaining('a port of its own') }])
  })

  it('leaves it unclear with no verdict, and the run says so', async () => {
    await serve({ reply: () => 'Hard to say.' })
    for (const more of [{}, { cacheOnly: true, cacheDir: scratch() }]) {
      const run = await benchIn({ ...judged, ...more })
      expect([run.complete, fates(run)[1]]).toEqual([true, 'unclear'])
      expect(runText(run)).toContain('1 request to settle an unclear fate got no verdict')
    }
  })

  it('is read only where it names one fate, and a committee needs a majority', () => {
    const replies = ['```json\n{"fate": "Kept"}\n```', 'lost.', 'Not lost, I think', '{"fate":"kept"} {"fate":"lost"}']
    expect(replies.map(readFate)).toEqual(['kept', 'lost', undefined, undefined])
    expect(
      [
        ['kept', 'lost'],
        ['lost', undefined],
        ['lost', 'kept', 'lost'],
      ].map(majorityFate),
    ).toEqual(['unclear', 'unclear', 'lost'])
  })

  it('is shown the closest parts of a long context', () => {
    const blocks = Array.from({ length: 400 }, (_, index) => `Line ${index} of a long log. `.repeat(20))
    blocks[300] = 'The staging database has a port of its own.'
    const { text } = fateRequest({ statement: probes[1].statement }, blocks, () => 0)
    expect(text).toContain(blocks[300])
    expect(text.length).toBeLessThan(26_000)
  })
})
