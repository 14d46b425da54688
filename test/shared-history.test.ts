import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { audit, bench, compare, parseSession } from '../src/index.js'
import { caveats } from '../src/scoring/caveats.js'
import { pairings } from '../src/scoring/pairings.js'
import { SharedHistory } from '../src/sessions/shared-history.js'
import { CASES, folderOf, readAll } from './read-files.js'

const exchange = (text, at?) => [
  { role: 'user', content: `Look at ${text}, and tell me all that you find there.`, at },
  { role: 'assistant', content: `There is nothing odd about ${text}, as far as I can see.`, at },
]
const talk = (topic, length) => Array.from({ length }, (_, index) => exchange(`${topic} ${index}`)).flat()

function groupsOf(...sessions) {
  const shared = new SharedHistory()
  for (const [index, one] of sessions.entries()) {
    shared.add(parseSession(Array.isArray(one) ? { messages: one } : one, String(index)))
  }
  return shared.groups().map((group) => group.join(''))
}

describe('sessions share history', () => {
  const base = talk('shelf', 20)
  it.each([
    ['a resumed one', [...base, ...talk('kiln', 200)]],
    ['a fork', [...base.slice(0, 14), ...talk('kiln', 20)]],
    ['a resumed one that starts in the middle', [...base.slice(24), ...talk('kiln', 5)]],
    ['a copy with other ids and times', base.map((one, index) => ({ ...one, id: `x${index}`, at: '2026-01-02' }))],
    ['a copy with another opening', [{ role: 'system', content: 'New.' }, ...exchange('it'), ...base.slice(2)]],
  ])('with %s', (_name, other) => {
    expect(groupsOf(base, talk('glaze', 20), other)).toEqual(['02'])
  })

  it('through a third', () => {
    expect(groupsOf(talk('a', 9), talk('b', 9), [...talk('a', 9), ...talk('b', 9)])).toEqual(['012'])
  })

  it('after an early fork, where the times agree', () => {
    const start = [...exchange('a', '2026-01-02T10:00:07Z'), ...exchange('b', '2026-01-02T10:00:09Z')]
    expect(groupsOf([...start, ...talk('c', 50)], [...start, ...talk('d', 50)])).toEqual(['01'])
  })

  it('not for a greeting, a template or filler', () => {
    const greeting = ['Hi', 'Hello!'].map((content, index) => ({ role: index ? 'assistant' : 'user', content }))
    expect(groupsOf(greeting, [...greeting, ...talk('a', 3)], [...greeting, ...talk('b', 3)])).toEqual([])
    const template = exchange('the rules '.repeat(99))
    expect(groupsOf([...template, ...exchange('a')], [...template, ...exchange('b')])).toEqual([])
    const padded = (port) => ({
      messages: [...exchange(`port ${port}`), ...base],
      probes: [{ question: 'Which port?', answers: [port], evidence: ['m1'] }],
    })
    expect(groupsOf(padded('1'), padded('2'))).toEqual([])
  })
})

describe('near-copies', () => {
  // A small window forgets the first message, and with it one, two or three of each session's three probes.
  const originals = [1, 2, 3].map((lost) => ({
    id: `s${lost}`,
    messages: [...exchange(`port 741${lost}`), ...talk(`shelf ${lost}`, 40), ...exchange(`cone 5820${lost}`)],
    probes: [1, 2, 3].map((n) =>
      n <= lost
        ? { question: 'Which port?', answers: [`741${lost}`], evidence: ['m1'] }
        : { question: 'Which cone?', answers: [`5820${lost}`], evidence: ['m83'] },
    ),
  }))
  const copies = originals.flatMap((one) =>
    [1, 2, 3, 4].map((n) => ({ ...one, id: `${one.id}-${n}`, messages: [...one.messages, ...exchange(`copy ${n}`)] })),
  )
  const run = (sessions, strategies) => bench({ sessions, strategies, windows: [1500], jobs: 1, out: folderOf({}) })

  it('narrow no interval', async () => {
    const [once, copied] = [await run(originals, ['full', 'naive']), await run(copies, ['full', 'naive'])]
    expect(pairings(copied)[0].winner).toBeUndefined()
    expect(pairings(copied)[0].difference.low).toBeCloseTo(pairings(once)[0].difference.low)
    expect(caveats(copied).join()).toMatch(/12 sessions share history.* count them as 3/)
  })

  it('settle no gate', async () => {
    const before = await run(copies, [{ use: 'full', label: 'mine' }])
    const after = await run(copies, [{ use: 'naive', label: 'mine' }])
    const { verdict, arms } = await compare(before.dir, after.dir, { out: folderOf({}) })
    // The mean loss is 2/3 with a standard error of 0.192, and t at 0.95 with 2 degrees of freedom is 2.92.
    expect(arms[0].difference.high).toBeCloseTo(-2 / 3 + 2.92 * 0.19245, 2)
    expect([verdict, arms[0].difference.sessions]).toEqual(['regression', 3])
  })
})

it('an audit counts a compaction once, however many sessions repeat it', async () => {
  const [first] = (await readAll(join(CASES, 'rules-lost', 'bad.jsonl'))).sessions
  const more = { id: 'last', role: 'user', content: 'Go on.' }
  const resumed = {
    ...first,
    id: 'resumed',
    messages: [...first.messages, more],
    compactions: [...first.compactions, { after: 'last', summary: 'Went on.' }],
  }
  const rowsOf = async (sessions) => {
    const { dir } = await audit({ sessions, out: folderOf({}) })
    const lines = (name) => readFileSync(join(dir, name), 'utf8').trim().split('\n').slice(1)
    return { compactions: lines('compactions.csv'), findings: lines('findings.csv') }
  }
  const [alone, all] = [await rowsOf([first]), await rowsOf([first, { ...first, id: 'copy' }, resumed])]
  expect(all.compactions.map((row) => row.split(',', 2).join())).toEqual(['bad,1', 'resumed,2'])
  expect(all.findings.filter((row) => !row.startsWith('resumed,2'))).toEqual(alone.findings)
})

describe('a Codex rollout that only points to its history', () => {
  const say = (ordinal, text) => ({ ordinal, type: 'response_item', payload: { role: 'user', content: text } })
  const header = (ordinal, thread_id?) => ({
    ordinal,
    type: 'session_meta',
    payload: { history_base: thread_id && { thread_id, end_ordinal_exclusive: ordinal } },
  })
  const files = {
    'sessions/2026/05/03/rollout-t-aa.jsonl': [header(0), say(1, 'One'), say(2, 'Reverted')],
    'archived_sessions/rollout-t-aa_bb.jsonl': [header(2, 'aa'), say(3, 'Two'), say(4, 'After the fork')],
    'sessions/2026/05/04/rollout-t-cc.jsonl': [header(4, 'bb'), say(5, 'Three')],
  }

  it('gets it from the earlier files', async () => {
    const { sessions, warnings } = await readAll(join(folderOf(files), 'sessions/2026/05/04/rollout-t-cc.jsonl'))
    expect([sessions[0].messages.map(({ content }) => content), warnings]).toEqual([['One', 'Two', 'Three'], []])
  })

  it('says so when they are missing, or point in a circle', async () => {
    const { warnings } = await readAll(folderOf({ 'rollout-t-cc.jsonl': [header(4, 'cc'), say(5, 'Three')] }))
    expect(warnings).toEqual([expect.stringContaining('earlier history is in a file that was not found')])
  })
})
