// The stored runs behind the tests of the page. Each is made once, when a test first asks for it.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { bench } from '../src/api/bench.js'
import { parseSession } from '../src/sessions/parse-session.js'
import { memoize } from '../src/support/collections.js'
import { HOSTILE } from './browsers.js'
import { assistant, smallTalk, user } from './sessions.js'

const root = mkdtempSync(join(tmpdir(), 'bothways page #1 '))
afterAll(() => rmSync(root, { recursive: true, force: true }))

export const folder = () => mkdtempSync(join(root, 'out-'))

export function benchOf(sessions, options) {
  return bench({ sessions: sessions.map((one) => parseSession(one)), cacheDir: false, out: folder(), ...options })
}

/** The vault's code is said first and the door's last, with more between them than a window of 1,024 holds. */
export function session(id, site = 0) {
  const chatter = Array.from({ length: 24 }, (_, turn) => [
    user(`Report ${turn} of site ${site}. ${'The weather stays mild and the road is clear. '.repeat(12)}`),
    assistant('Noted.'),
  ])
  return {
    id,
    messages: [
      user(`The vault code is QX4417. ${HOSTILE} This is site ${site}.`, { id: 'early' }),
      assistant('Noted.'),
      ...chatter.flat(),
      user('The door code is LM9920.', { id: 'late' }),
      assistant('Noted.'),
    ],
    probes: [
      { id: 'vault', kind: HOSTILE, question: `Vault code? ${HOSTILE}`, answers: ['QX4417'], evidence: ['early'] },
      { id: 'door', kind: 'fact', question: 'Door code?', answers: ['LM9920'], evidence: ['late'] },
    ],
  }
}

/** Eight strategies at two windows, with prices. */
export const windowed = memoize(() =>
  benchOf([HOSTILE, ...Array.from({ length: 11 }, (_, index) => `s${index}`)].map(session), {
    strategies: ['compact', 'thrift', 'naive', 'tail', 'compact-rolling', 'ranked', 'steady', 'full'],
    windows: [1024, 16384],
    priceAs: 'openai:priced',
    models: { 'openai:priced': { price: { input: 3, output: 15 } } },
  }),
)

/** The first sessions of the bundled dataset, whose finding has every sentence. */
export const bundled = memoize(() => bench({ limit: 2, cacheDir: false, out: folder() }))

export const FIRST_SUMMARY = `With --no-warm-start the build skips its cache. The staging database has a port of its own.\n${'Some talk of the weather.\n'.repeat(600)}Pending Tasks: none.`

const needed = (id, value) => ({ id, kind: 'needed', answers: [value], evidence: [id], after: 'asked' })

/** Two real compactions. The first drops a branch's name, which the agent uses after the second. */
export const transcript = (id) => ({
  id,
  messages: [
    user('Work on the branch fix/ledger-4471.', { id: 'branch' }),
    assistant('The log is in build-7731.log.', { id: 'log' }),
    user('The staging database listens on port 5433.', { id: 'port' }),
    assistant('The flag --no-warm-start makes the build skip its cache.', { id: 'flag' }),
    ...smallTalk(3),
    assistant('So far so good.', { id: 'first' }),
    ...smallTalk(3),
    assistant('Still good.', { id: 'second' }),
    user('Go on with ticket OPS-2291.', { id: 'ticket' }),
    assistant('Going on.', { id: 'asked' }),
    user('Push it.'),
    assistant('Pushing to fix/ledger-4471 now.', { id: 'push' }),
  ],
  compactions: [
    { after: 'first', summary: FIRST_SUMMARY },
    {
      after: 'second',
      summary: 'With --no-warm-start the build skips its cache. The staging database has a port of its own.',
    },
  ],
  probes: [
    needed('branch', 'fix/ledger-4471'),
    needed('log', 'build-7731.log'),
    needed('ticket', 'OPS-2291'),
    {
      id: 'port',
      kind: 'fact',
      statement: 'The staging database listens on port 5433.',
      answers: [],
      evidence: ['port'],
    },
    {
      id: 'flag',
      kind: 'fact',
      statement: 'The flag --no-warm-start makes the build skip its cache.',
      answers: [],
      evidence: ['flag'],
    },
    { id: 'never', question: 'Who owns the ledger?', answers: [] },
  ],
})

/** Keeps the messages that `keeps` accepts. */
export const keeping = (keeps, more) => ({
  name: 'mine',
  ...more,
  start() {
    const blocks = []
    return {
      observe: ({ items }) => void blocks.push(...items.map(({ text }) => text).filter(keeps)),
      assemble: () => ({ blocks }),
    }
  },
})

export const recorded = memoize(() =>
  benchOf(['a', 'b'].map(transcript), {
    strategies: [
      'compact',
      'thrift',
      'recorded',
      'restored',
      'pi',
      keeping(() => false, { description: `Keeps nothing. ${HOSTILE}` }),
    ],
  }),
)
