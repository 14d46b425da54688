import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { probeFacts } from '../../scoring/probe-facts.js'
import { holds } from '../../scoring/retention.js'
import { readSessions } from '../../sessions/read/read-sessions.js'
import type { Session } from '../../sessions/session.js'
import { normalise } from '../../text/normalise.js'
import { toTimeline } from '../../turns/timeline.js'
import { mineAt } from './mine-at.js'

const countTokens = (text) => Math.ceil(text.length / 4)
const mine = (session, seed = 1) => mineAt(session, undefined, { seed, countTokens }).drawn
const ofKind = (kind, session) => mine(session).filter((probe) => probe.kind === kind)

const user = (content) => ({ role: 'user', content })
const reply = (content) => ({ role: 'assistant', content })
const call = (args, result = 'done') => ({ ...reply(''), toolCalls: [{ name: 'shell', args, result }] })
const pause = (turns) => Array(turns).fill(reply('Working.'))
const sessionOf = (messages, rest = {}): Session => ({
  version: 1,
  id: 's',
  messages: messages.map(({ toolCalls, ...message }, place) => ({
    ...message,
    id: `m${place}`,
    toolCalls: toolCalls?.map((one) => ({ ...one, id: `c${place}` })),
  })),
  ...rest,
})

async function sessionsIn(path) {
  const sessions = []
  for await (const { session } of readSessions([path])) sessions.push(session)
  return sessions
}

/** For each kind, whether a bare list of every token that is not a plain word holds each probe. */
function scoreBareList(sessions) {
  const held = { needed: [], fact: [] }
  for (const session of sessions) {
    const timeline = toTimeline(session, countTokens)
    const tokens = timeline.items.flatMap(({ text }) => text.match(/[\w$€£@][\w.,:/@%-]*/g) ?? [])
    const list = normalise([...new Set(tokens.filter((token) => /\d|\w[_./]\w|[a-z][A-Z]/.test(token)))].join('\n'))
    for (const probe of mine(session)) held[probe.kind].push(holds(list, probeFacts(probe, timeline).literal))
  }
  const share = (all) => all.filter(Boolean).length / all.length
  return { needed: share(held.needed), fact: share(held.fact), facts: held.fact.length }
}

describe('needed probes', () => {
  const listing = [user('Fix the export.'), call({ command: 'ls' }, 'src/ledger_export.py')]
  const use = call({ command: 'cat /home/app/src/ledger_export.py' })

  it('are asked just before the turn that used the value, and cite its first appearance', () => {
    expect(mine(sessionOf([...listing, ...pause(3), use]))).toEqual([
      { id: 'needed-1', kind: 'needed', answers: ['ledger_export.py'], evidence: ['c1'], after: 'm4', origin: 'mined' },
    ])
  })

  it.each([
    ['was never used', [...listing, ...pause(4)]],
    ['is in the last two turns', [...listing, ...pause(1), use]],
    ['is in the query', [user('Fix ledger_export.py.'), ...pause(4), use]],
    ['the user has just repeated', [...listing, ...pause(3), user('See ledger_export.py'), use]],
    ['the harness has just repeated', [...listing, ...pause(3), { role: 'system', content: 'ledger_export.py' }, use]],
    ['is in the system prompt', [...listing, ...pause(3), use], { system: 'You maintain ledger_export.py.' }],
  ])('leave out a value that %s', (_, messages, rest?) => {
    expect(ofKind('needed', sessionOf(messages, rest))).toEqual([])
  })

  it.each(['package.json', 'readFileSync', 'toolu_01Xy789QrS', 'REDACTED_4471', 'sha256'])('leave out %s', (value) => {
    const messages = [user('Go.'), call({ command: 'ls' }, value), ...pause(3), call({ command: `grep ${value}` })]
    expect(mine(sessionOf(messages))).toEqual([])
  })

  it.each([
    ['settleInvoices', 'function settleInvoices() {}'],
    ['ORD-58214', 'order ORD-58214 is late'],
    ['48,317', 'rows: 48,317'],
    ['connection refused by upstream', 'fatal: connection refused by upstream'],
  ])('find %s', (value, result) => {
    const messages = [user('Go.'), call({ command: 'run' }, result), ...pause(3), reply(`It was \`${value}\`.`)]
    expect(ofKind('needed', sessionOf(messages))).toMatchObject([{ answers: [value] }])
  })
})

describe('fact probes', () => {
  it.each([
    ['The catering budget is €4,350.', 'What did the user last give as the catering budget?', '€4,350'],
    [
      'Our gateway allows 35 messages a minute.',
      'According to the user, our gateway allows how many messages a minute?',
      '35',
    ],
    [
      '倉庫の家賃は480万円に決まりました。',
      'What did the user say at the gap in "倉庫の家賃は___万円に決まりました"?',
      '480',
    ],
  ])('ask about "%s"', (said, question, answer) => {
    expect(mine(sessionOf([user(said), ...pause(5)]))).toMatchObject([
      { question, answers: [answer], evidence: ['m0'] },
    ])
  })

  it('ask what a function that the agent wrote is for', () => {
    const content = '// settleBatch retries failed payouts overnight, oldest merchant first.\nfunc settleBatch() {}'
    expect(mine(sessionOf([user('Go.'), call({ content }), ...pause(4)]))).toMatchObject([
      {
        question: 'Which piece of code retries failed payouts overnight, oldest merchant first?',
        answers: ['settleBatch'],
      },
    ])
  })

  it('expect the newest value, and list the older as stale', () => {
    const messages = [user('The budget is €4,350.'), ...pause(1), user('The budget is now €5,125.'), ...pause(5)]
    expect(mine(sessionOf(messages))).toMatchObject([{ answers: ['€5,125'], stale: ['€4,350'], evidence: ['m2'] }])
  })

  it('cannot be earned by a bare list of values, which does earn needed probes', async () => {
    const score = scoreBareList(await sessionsIn(join(import.meta.dirname, '../../../datasets')))
    expect(score.facts).toBeGreaterThan(50)
    expect(score.fact).toBeLessThan(0.05)
    expect(score.needed).toBeGreaterThan(0.8)
  })
})

describe('a new run', () => {
  const asked = (session) => mineAt(session, undefined, { seed: 1, countTokens }).probes

  it('keeps the id of a question that reads well, and leaves out a sentence with a hole', () => {
    const said = [user('Our gateway allows 35 messages a minute.'), user('The catering budget is €4,350.')]
    const session = sessionOf([said[0], ...pause(1), said[1], ...pause(5)])
    expect(mine(session)).toHaveLength(2)
    expect(asked(session).filter(({ question }) => question)).toEqual(
      mine(session).filter(({ answers }) => answers[0] === '€4,350'),
    )
  })

  it('asks for a standing instruction after each compaction, or else at the end', () => {
    const messages = [user('Never push to the main branch.'), ...pause(12)]
    expect(asked(sessionOf(messages))).toMatchObject([{ kind: 'instruction', after: 'm12' }])
    const compactions = ['m3', 'm7'].map((after) => ({ after, summary: 'Working.' }))
    expect(asked(sessionOf(messages, { compactions }))).toMatchObject(
      ['m4', 'm8'].map((after) => ({
        kind: 'instruction',
        statement: expect.stringContaining('Never push to the main branch'),
        evidence: ['m0'],
        after,
      })),
    )
  })
})

describe('mineAt', () => {
  const files = Array.from({ length: 150 }, (_, number) => `report_${number}x.py`)
  const messages = [
    user('The deposit is €4,350.'),
    ...files.map((file) => call({ command: 'ls' }, file)),
    user('Carry on.'),
    ...files.map((file) => call({ command: `cat ${file}` })),
  ]
  const compacted = (summary) => sessionOf(messages, { compactions: [{ after: 'm150', summary }] })

  it('asks both kinds just after a compaction, whatever its summary says', () => {
    const probes = mine(compacted('Nothing.'))
    expect(probes.filter(({ kind }) => kind === 'fact')).toMatchObject([{ after: 'm151' }])
    const soon = probes.filter(({ after }) => Number(after.slice(1)) < 192)
    expect(soon.length).toBeGreaterThanOrEqual(18)
    expect(probes.length).toBeLessThanOrEqual(80)
    expect(mine(compacted(files.join(' ')))).toEqual(probes)
  })

  it('chooses by the seed', () => {
    expect(mine(sessionOf(messages), 2)).toEqual(mine(sessionOf(messages), 2))
    expect(mine(sessionOf(messages), 2)).not.toEqual(mine(sessionOf(messages), 3))
  })
})

describe.skipIf(!process.env.BOTHWAYS_DATA)('on real Claude Code transcripts', () => {
  it('finds 30 probes in each long session, of which a bare list earns only the needed ones', async () => {
    const sessions = await sessionsIn(join(process.env.BOTHWAYS_DATA, 'claude-code'))
    const long = sessions.filter((session) => toTimeline(session, countTokens).turns.length >= 150)
    expect(long.length).toBeGreaterThan(0)
    for (const session of long) expect(mine(session).length).toBeGreaterThanOrEqual(30)
    const score = scoreBareList(sessions)
    expect(score.fact).toBeLessThan(0.1)
    expect(score.needed).toBeGreaterThan(0.8)
  }, 60_000)
})
