import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { addProbes, audit, bench, benchMatrix, compare, gate, importSessions, report, reproduce } from '../src/index.js'
import { scratch } from './run-cli.js'
import { lockerSession } from './sessions.js'

const sessions = [...'ab'].map((id) => lockerSession(id, { facts: 2, gap: 1 }))
const TRANSCRIPT = join(import.meta.dirname, '../examples/transcript.jsonl')
const small = { sessions, strategies: ['naive'] }
const storedRun = async () => (await bench({ ...small, out: scratch() })).dir
const prompts = ['one', 'two'].map((name) => ({ name, text: name }))

const COMMANDS = {
  import: (out) => importSessions({ sessions, out: join(out, 'mine.jsonl') }),
  probes: (out) => addProbes({ sessions, out: join(out, 'mine.jsonl') }),
  bench: (out, more) => bench({ ...small, out, ...more }),
  sweep: (out) => bench({ sessions, strategies: [{ use: 'mask', parameters: { keepResults: [1, 2] } }], out }),
  matrix: (out, more) => benchMatrix({ ...small, prompts, summarizer: 'openai:m', cacheOnly: true, out, ...more }),
  gate: async (out, more) => gate({ sessions, baseline: await storedRun(), out, ...more }),
  compare: async (out) => compare(await storedRun(), await storedRun(), { out }),
  report: async (out) => report([await storedRun()], { out }),
  audit: (out) => audit({ paths: [TRANSCRIPT], out }),
  reproduce: (out, more) => reproduce({ sessions, out, ...more }),
}

const contentOf = (dir) =>
  readdirSync(dir, { recursive: true }).map((name) => [
    name,
    statSync(join(dir, name)).isFile() && readFileSync(join(dir, name), 'utf8'),
  ])

async function expectRefusal(dir, command, reason = /would be overwritten/) {
  const before = contentOf(dir)
  await expect(command()).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(reason) })
  expect(contentOf(dir)).toEqual(before)
}

it.each([
  ['import', 'mine.jsonl'],
  ['probes', 'mine.jsonl'],
  ['bench', 'summary.csv'],
  ['sweep', 'sweep.csv'],
  ['matrix', 'matrix.csv'],
  ['gate', 'gate.md'],
  ['compare', 'gate.json'],
  ['report', 'report.html'],
  ['audit', 'report.html'],
  ['reproduce', 'claims.csv'],
])("%s leaves a user's %s, and writes nothing, with or without --resume", async (command, name) => {
  const out = scratch({ [name]: '{ "verdict": "my own" }' })
  for (const resume of [false, true]) await expectRefusal(out, () => COMMANDS[command](out, { resume }))
})

it.each([
  ['import', 'mine.jsonl'],
  ['compare', 'gate.md'],
  ['audit', 'report.html'],
])('%s replaces its own %s, until that is edited', async (command, name) => {
  const out = scratch()
  await COMMANDS[command](out)
  await COMMANDS[command](out)
  appendFileSync(join(out, name), '\nA note.')
  await expectRefusal(out, () => COMMANDS[command](out))
})

it("a second gate leaves the first one's reports, as does another command", async () => {
  const out = scratch()
  await COMMANDS.gate(out)
  await expectRefusal(out, () => COMMANDS.gate(out), /--resume/)
  await expectRefusal(out, () => compare(join(out, 'no'), join(out, 'no'), { out }), /neither/)
  await expectRefusal(out, () => COMMANDS.audit(out))
  expect((await COMMANDS.gate(out, { resume: true })).verdict).toBe('pass')
})

describe('an earlier import', () => {
  it.each([
    ['by name', (dir) => join(dir, 'logs/all.jsonl')],
    ['through its folder', (dir) => join(dir, 'logs')],
    ['through a link', (dir) => join(dir, 'link')],
  ])('is not replaced when it is read %s', async (_how, input) => {
    const dir = scratch()
    const out = join(dir, 'logs/all.jsonl')
    await importSessions({ sessions, out })
    symlinkSync(join(dir, 'logs'), join(dir, 'link'))
    await expectRefusal(dir, () => importSessions({ paths: [input(dir)], limit: 1, out }), /input/)
  })

  it('may be read again from its folder without a warning', async () => {
    const [dir, warnings] = [scratch(), []]
    await importSessions({ sessions, out: join(dir, 'all.jsonl') })
    const out = join(scratch({ 'empty.jsonl': '' }), 'empty.jsonl')
    const written = await importSessions({ paths: [dir], out, onWarning: (message) => warnings.push(message) })
    expect([written.sessions, warnings]).toEqual([2, []])
  })
})

it('a file that appears while an import runs is kept', async () => {
  const dir = scratch()
  mkdirSync(join(dir, 'logs'))
  writeFileSync(join(dir, 'logs/a.json'), JSON.stringify(sessions[0]))
  writeFileSync(join(dir, 'logs/broken.json'), '{ "messages": [{ "role": "user"')
  const out = join(dir, 'mine.jsonl')
  const onWarning = () => writeFileSync(out, 'mine')
  await expect(importSessions({ paths: [join(dir, 'logs')], out, onWarning })).rejects.toThrow(/overwritten/)
  expect(readFileSync(out, 'utf8')).toBe('mine')
})
