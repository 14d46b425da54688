import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import type { Session } from '../sessions/session.js'
import { readProbeSheet } from './probe-sheet.js'

const folder = await mkdtemp(join(tmpdir(), 'probe-sheet-'))
afterAll(() => rm(folder, { recursive: true }))

const sessionOf = (id, contents): Session => ({
  version: 1,
  id,
  messages: contents.map((content, place) => ({ id: `m${place + 1}`, role: 'assistant', content })),
})
const outage = sessionOf('outage', ['Invoice 5433 is paid.', 'Postgres listens on 5433.', 'Use --no-sync, says Zoë.'])
const other = sessionOf('other', ['Nothing happened.'])

async function open(content, name = 'probes.csv') {
  await writeFile(join(folder, name), content)
  return readProbeSheet(join(folder, name))
}
async function read(content, name?, warnings = []) {
  return (await open(content, name)).probesFor(outage, { onlySession: true, warn: (text) => warnings.push(text) })
}

describe('readProbeSheet', () => {
  const plain = 'question,answer\nWhere does Postgres listen?,5433\n'
  it.each([
    ['commas', plain],
    ['semicolons and a sep= line', `sep=;\r\n${plain.replaceAll(',', ';')}`],
    ['tabs in UTF-16', Buffer.from(`\uFEFF${plain.replaceAll(',', '\t')}`, 'utf16le')],
    ['a title and empty rows', `\uFEFFOur "best" probes; March,\n,\n${plain}\n,\n`],
    ['other headings', 'Expected Answer(s), QUERY\n5433, "Where does Postgres listen?"'],
    ['JSON Lines', '\uFEFF{"question":"Where does Postgres listen?","answers":[5433],"evidence":null}\n\n', 'p.jsonl'],
  ])('reads %s, and finds the evidence that matches the question', async (_, content, name?) => {
    expect(await read(content, name)).toEqual([
      { id: 'sheet-1', kind: 'fact', question: 'Where does Postgres listen?', answers: ['5433'], evidence: ['m2'] },
    ])
  })

  it("reads every column, and takes off a formula guard's apostrophe", async () => {
    const sheet = `session,id,kind,question,answers,evidence,after,cues,stale
outage,p1,flag,Which flag?,'--no-sync|nosync,"m2, m3",m3,use|flag,sync`
    expect(await read(sheet)).toEqual([
      {
        id: 'p1',
        kind: 'flag',
        question: 'Which flag?',
        answers: ['--no-sync', 'nosync'],
        evidence: ['m2', 'm3'],
        after: 'm3',
        cues: ['use', 'flag'],
        stale: ['sync'],
      },
    ])
  })

  it('undoes the respelling of a date where the session has one reading of it, and no other', async () => {
    const sheet = await open('session,question,answer\nDATES,When is it due?,3/2/2026')
    const options = { onlySession: true, warn: () => expect.unreachable() }
    const due = 'It is due on 2026-03-02.'
    expect(sheet.probesFor(sessionOf('dates', [due]), options)).toMatchObject([{ answers: ['2026-03-02'] }])
    expect(() => sheet.probesFor(sessionOf('dates', [due, 'Sent 2026-02-03.']), options)).toThrow('"3/2/2026" is not')
  })

  it('takes an empty answer as an abstention where the kind says so', async () => {
    expect(await read('kind,question,answer\nAbstention,Who paid?,')).toMatchObject([{ answers: [], evidence: [] }])
  })

  it.each([
    ['question,answer\nWho paid?,', /line 2: there is no answer/],
    ['question,answer\nWhich port?,6000', /line 2.*"6000" is not in the session/],
    ['question,answer,after\nWho?,Zoë,m2', /not in the session up to "m2"/],
    ['question,answer,evidence\nWho?,Zoë,m9', /"m9" is the id of no message/],
    ['question,answer,evidence,after\nWho?,Zoë,m3,m1', /"m3" comes after "m1"/],
    ['question,answer\nWho, then?,Zoë', /line 2: more cells than headings/],
    ['id,question,answer\np,Who?,Zoë\np,Port?,5433', /line 3: the id "p" is used twice/],
    ['question,answer\n"Who?,Zoë', /Check the quotes/],
    ['Who?,Zoë', /no row has the headings/],
    ['question,answer\n', /there are no probes/],
    [Buffer.from('question,answer\nWho?,Zoë', 'latin1'), /line 2: some characters are not UTF-8/],
  ])('refuses %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message)
  })

  it('warns of an unknown column, and of an answer that only a reader can score', async () => {
    const warnings = []
    await read('question,answer,evidence,owner\nIs it paid?,settled,m1,ops', undefined, warnings)
    expect(warnings).toEqual([expect.stringContaining('"owner"'), expect.stringContaining('only a reader')])
  })

  it('gives a row without a session to those that hold its answer, and reports rows that none took', async () => {
    const sheet = await open('session,question,answer\n,Who?,Zoë\n,Which port?,6000\noutgae,Who?,Zoë')
    const options = { onlySession: false, warn: () => expect.unreachable() }
    expect(sheet.probesFor(other, options)).toEqual([])
    expect(sheet.probesFor(outage, options)).toMatchObject([{ answers: ['Zoë'], evidence: ['m3'] }])
    expect(() => sheet.assertAllUsed()).toThrow(/line 3: the answer "6000".*\n.*line 4: no session has the id "outgae"/)
  })
})
