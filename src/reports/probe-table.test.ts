import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/run-cli.js'
import { bench } from '../api/bench.js'
import { rowsByArm } from '../scoring/summarize-run.js'
import { parseSession } from '../sessions/parse-session.js'
import { scriptJson } from './browser/probe-data.js'
import { probeTable } from './probe-table.js'

const NUMBERS = Array.from({ length: 30 }, (_, index) => index)

/** Each turn states a code. The newest are asked for first. */
function session(id) {
  return parseSession({
    id,
    messages: NUMBERS.flatMap((n) => [
      {
        id: `u${n}`,
        role: 'user',
        content: `${'<é> filler. '.repeat(120)}Locker ${n} of ${id} opens with ZX${7000 + n}.`,
      },
      { role: 'assistant', content: 'Noted.' },
    ]),
    probes: NUMBERS.toReversed().map((n) => ({
      id: `p${n}`,
      question: `What opens locker ${n}?`,
      answers: [`ZX${7000 + n}`],
      evidence: [`u${n}`],
    })),
  })
}

async function source(strategies, ids = ['a', 'b']) {
  const run = await bench({ sessions: ids.map(session), strategies, out: join(scratch(), 'run') })
  return {
    run,
    pageDir: run.dir,
    views: [{ id: '8192' }],
    columns: rowsByArm(run).map(({ rows, ...arm }) => ({ name: arm.strategy, view: 0, arm, dir: run.dir, rows })),
  }
}

describe('the probes of a report', () => {
  it('holds each text once, with long evidence cut around its answer', async () => {
    const { texts, probes, leftOut } = await probeTable(await source(['compact', 'full']), 1e7)
    expect([probes.length, leftOut]).toEqual([60, undefined])
    expect(new Set(texts).size).toBe(texts.length)
    for (const { evidence, answers } of probes)
      expect(texts[evidence[0].text]).toMatch(new RegExp(`^….*${answers[0]}`, 's'))
  })

  it('shares too little room between sessions, disagreements first, and says what it left out', async () => {
    const { texts, probes, leftOut } = await probeTable(await source(['tail', 'full']), 20_000)
    expect(Buffer.byteLength(scriptJson([texts, probes]))).toBeLessThan(20_010)
    expect(new Set(probes.map(({ session }) => session))).toEqual(new Set(['a', 'b']))
    expect(probes.every(({ results: [[tail], [full]] }) => tail.outcome !== full.outcome)).toBe(true)
    expect(leftOut).toContain(`leaves out ${60 - probes.length} probes.`)
  })

  it('gives up a session’s summaries before its probes', async () => {
    const grid = await source(['compact', 'full'], ['a'])
    const whole = await probeTable(grid, 1e7)
    const { probes, leftOut } = await probeTable(grid, Buffer.byteLength(scriptJson([whole.texts, whole.probes])) - 100)
    expect(probes).toHaveLength(30)
    expect(leftOut).toMatch(/leaves out \d summar/)
    expect(probes.some(({ results }) => results[0][0].summary === null)).toBe(true)
  })
})
