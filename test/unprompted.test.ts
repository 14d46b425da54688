import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { summarizeRun } from '../src/index.js'
import { assistant, benchIn, lockerSession, user } from './sessions.js'

const session = {
  id: 's',
  messages: [
    ...[user('The door code is KX7001.'), assistant('Noted.'), user('The safe code is KX7002.'), assistant('Noted.')],
    ...[user('Open the safe.'), assistant('Done.')],
  ],
  probes: [
    { question: 'Which door code?', answers: ['KX7001'], evidence: ['m1'], after: 'm4' },
    { question: 'Which safe code?', answers: ['KX7002'], evidence: ['m3'], after: 'm4' },
  ],
}

/** A strategy whose context is what `assemble` makes of the query, the messages so far and the summarizer. */
function strategyOf(assemble) {
  return {
    name: 'mine',
    start({ summarize }) {
      const texts = []
      return {
        observe: (turn) => void texts.push(...turn.items.map(({ text }) => text)),
        assemble: async (query) => ({ blocks: await assemble(query, texts, summarize) }),
      }
    },
  }
}

const runOf = (assemble) => benchIn({ sessions: [session], strategies: [strategyOf(assemble)] })
const csv = (run, name) => parse(readFileSync(join(run.dir, name)), { columns: true, bom: true })

describe('unprompted', () => {
  it('is retention under the real query, from one more context for all the probes of a moment', async () => {
    const queries = []
    const run = await runOf((query, texts) => {
      queries.push(query)
      return texts.filter((text) => text.includes(/door|safe/.exec(query)[0]))
    })
    expect(run.rows.map(({ retained, unprompted }) => [retained, unprompted])).toEqual([
      [true, false],
      [true, true],
    ])
    expect(queries).toHaveLength(3 + 2 + 1)
    expect(csv(run, 'summary.csv')).toMatchObject([{ unprompted_probes: '2' }])
    expect(Number(csv(run, 'summary.csv')[0].unprompted)).toBe(0.5)
    expect(csv(run, 'probes.csv').map((row) => row.unprompted === row.retained)).toEqual([false, true])
  })

  it("has recorded's budget after a real compaction", async () => {
    const compactions = [{ after: 'm2', summary: 'They went through the codes of the building. '.repeat(10) }]
    const strategies = ['recorded', 'thrift', 'ranked', 'steady']
    const run = await benchIn({ sessions: [{ ...session, compactions }], strategies })
    const matched = summarizeRun(run).filter(({ strategy }) => strategy.endsWith('@recorded'))
    expect(matched.map(({ unprompted }) => unprompted.mean)).toEqual([1, 1, 1])
  })

  it('equals retained for the strategies that do not search', async () => {
    const strategies = ['compact', 'naive', 'tail', 'compact-rolling', 'mask', 'none', 'full']
    const run = await benchIn({ sessions: [lockerSession('a')], strategies, windows: [600], outputReserve: 10 })
    expect(new Set(run.rows.map(({ retained }) => retained))).toEqual(new Set([true, false]))
    expect(run.rows.filter(({ retained, unprompted }) => retained !== unprompted)).toEqual([])
  })

  it('reuses a reply that the replay has had, and counts no call', async () => {
    const run = await runOf(async (_query, texts, summarize) => {
      await summarize({ system: '', text: texts.join('') })
      return texts
    })
    expect(run.rows.map(({ unprompted }) => unprompted)).toEqual([true, true])
    expect(summarizeRun(run)[0].summarizations).toBe(3) // The calls for the two probes are in no total.
  })

  it('is empty where it would take a new model call, even if the strategy goes on without it', async () => {
    const run = await runOf(async (query, texts, summarize) => {
      await summarize({ system: '', text: query }).catch(() => {})
      return texts
    })
    expect(run.rows.map(({ status, retained, unprompted }) => [status, retained, unprompted])).toEqual([
      ['ok', true, undefined],
      ['ok', true, undefined],
    ])
  })
})
