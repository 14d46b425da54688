import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { audit, bench, gate, importSessions, readSessions, updateBaseline } from '../src/index.js'
import { auditText } from '../src/reports/audit/audit-summary.js'
import { runText } from '../src/reports/run-text.js'
import { LIMITS } from '../src/sessions/check-session.js'
import { CASES, folderOf, jsonLines, readAll } from './read-files.js'

const said = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more })
const line = (content, more = {}) => JSON.stringify(said(content, more))
const ours = (id) => ({
  id,
  messages: [
    { role: 'user', content: `The port of ${id} is 7412.` },
    { role: 'assistant', content: 'Noted.' },
  ],
  probes: [{ question: 'Which port?', answers: ['7412'], evidence: ['m1'] }],
})
const contents = (session) => session.messages.map(({ content }) => content)
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)))

describe('a damaged line of a transcript', () => {
  it.each([
    ['torn', '{"type":"user","mess', 'is broken JSON'],
    ['torn before a value', '{"type":"user","message":', 'is broken JSON'],
    ['one bracket', '{', 'is broken JSON'],
    ['NUL bytes', '\0'.repeat(40), 'holds NUL bytes'],
    ['in Latin-1', Buffer.from(line('café'), 'latin1'), 'is not UTF-8'],
    ['not JSON', 'Error: connection reset', 'is broken JSON'],
    ['nested too deeply', `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, 'is nested more than 200 levels deep'],
  ])('costs only itself when it is %s', async (_name, damaged, fault) => {
    for (const at of [0, 1]) {
      const lines = [line('One'), line('Two')].toSpliced(at, 0, damaged)
      const file = join(folderOf({ 't.jsonl': bytes(...lines.flatMap((one) => [one, '\n'])) }), 't.jsonl')
      const { sessions, warnings } = await readAll(file)
      expect(sessions.map(contents)).toEqual([['One', 'Two']])
      expect(warnings).toEqual([expect.stringContaining(`t.jsonl: skipped a damaged line: line ${at + 1} ${fault}`)])
    }
  })

  it('keeps the whole records on it', async () => {
    const { sessions, warnings } = await readAll(join(CASES, 'torn-line'))
    expect(sessions[1].messages).toEqual(sessions[0].messages)
    expect(warnings).toEqual([expect.stringMatching(/torn.jsonl: .*line 3 /)])
    const text = `${line('One')}\n\0\0${line('A "}" \\')}\n${line('Three')}{"ty\n${line('Four')}`
    const padded = await readAll(folderOf({ 't.jsonl': text }))
    expect(padded.sessions.map(contents)).toEqual([['One', 'A "}" \\', 'Three', 'Four']])
  })

  it('costs only a time that cannot be read', async () => {
    const { sessions, warnings } = await readAll(folderOf({ 't.jsonl': [said('One', { timestamp: '2026-x1' })] }))
    expect([contents(sessions[0]), warnings]).toEqual([['One'], [expect.stringContaining('"2026-x1"')]])
  })
})

describe('a bad file', () => {
  const BAD = {
    'cut off': JSON.stringify(ours('b')).slice(0, -9),
    'against the format': JSON.stringify({ ...ours('b'), compactions: [{ after: 'm9' }] }),
    'all NUL bytes': '\0'.repeat(99),
    'too large': jsonLines(Array(300).fill(said('word'))),
  }
  it.each(Object.entries(BAD))(
    'that is %s costs itself in a folder, and is refused when named',
    async (_name, text) => {
      const { sessionBytes } = LIMITS
      LIMITS.sessionBytes = 4096
      onTestFinished(() => void Object.assign(LIMITS, { sessionBytes }))
      const folder = folderOf({ 'a.json': [ours('a')], 'b.jsonl': text, 'c.json': [ours('c')] })
      const warnings = []
      const out = join(folderOf({}), 'out.jsonl')
      expect(await importSessions({ paths: [folder], out, onWarning: (text) => warnings.push(text) })).toMatchObject({
        sessions: 2,
        skipped: { files: 1, lines: 0, names: ['b.jsonl'] },
      })
      expect(warnings).toEqual([expect.stringMatching(/b\.jsonl.* It is skipped/)])
      await expect(readAll(folder, join(folder, 'b.jsonl'))).rejects.toThrow(/b\.jsonl/)
    },
  )

  it.skipIf(process.getuid?.() === 0 || process.platform === 'win32')('may be one that cannot be opened', async () => {
    const folder = folderOf({ 'a.json': [ours('a')], 'b.json': [ours('b')] })
    chmodSync(join(folder, 'b.json'), 0)
    expect((await readAll(folder)).warnings).toEqual([expect.stringMatching(/b.json: cannot be read/)])
  })

  it('loses only its bad sessions', async () => {
    const text = `${jsonLines([ours('a'), { messages: [{ role: 'user' }], version: 1 }])}{"id\n${jsonLines([ours('d')])}`
    const { sessions, warnings } = await readAll(folderOf({ 'all.jsonl': text }))
    expect(sessions.map(({ id }) => id)).toEqual(['a', 'd'])
    expect(warnings.join()).toMatch(/(?=.*line 2: message 1)(?=.*line 3 is broken)/)
  })

  it('is the error where nothing else is left', async () => {
    await expect(readAll(folderOf({ 'b.json': BAD['cut off'] }))).rejects.toThrow(/b.json, line 1: the JSON breaks off/)
  })
})

describe('the results', () => {
  const files = { 'a.json': [ours('a')], 'b.json': [ours('b')], 't.jsonl': `${line('One')}\n{"ty\n${line('Two')}` }
  const options = (folder) => ({ paths: [folder], strategies: ['naive'], jobs: 1, out: join(folderOf({}), 'out') })

  it('count what was skipped', async () => {
    const folder = folderOf({ ...files, 'c.jsonl': '{"mess' })
    const skipped = { files: 1, sessions: 0, lines: 1, names: ['c.jsonl', 't.jsonl'] }
    const note = 'Skipped as unreadable: 1 file, 1 line'
    const run = await bench(options(folder))
    expect(JSON.parse(readFileSync(join(run.dir, 'run.json'), 'utf8')).skipped).toEqual(skipped)
    expect(runText(run)).toContain(note)
    const audited = await audit(options(folder))
    expect(audited.skipped).toEqual(skipped)
    expect(auditText(audited, [])).toContain(note)
  })

  it('of the gate are never a pass on fewer sessions', async () => {
    const [folder, baseline] = [folderOf(files), folderOf({})]
    await updateBaseline({ ...options(folder), windows: [8192], baseline })
    expect((await gate({ ...options(folder), baseline })).caveats.join()).toContain('1 line (t.jsonl)')
    writeFileSync(join(folder, 'b.json'), '{"messages":[{"role":"user"')
    const refusal = /1 file.*b\.json.*--exclude/
    await expect(gate({ ...options(folder), baseline })).rejects.toThrow(refusal)
    await expect(updateBaseline({ ...options(folder), baseline })).rejects.toThrow(refusal)
    const prompts = { prompt: 'New.', against: 'Old.', summarizer: 'openai:unused', windows: [8192] }
    await expect(gate({ ...options(folder), ...prompts })).rejects.toThrow(refusal)

    await updateBaseline({ ...options(folder), baseline, exclude: ['b.json'] })
    expect((await gate({ ...options(folder), baseline })).verdict).toBe('pass')
  })
})

describe('exclude', () => {
  const names = ['a.json', 'b [1].json', 'old/c.json', 'old/deep/d.json']
  it.each([
    ['a.json', 'bcd'],
    ['b [1].json', 'acd'],
    ['old', 'ab'],
    ['./old/', 'ab'],
    ['old/*.json', 'abd'],
    ['**/deep/**', 'abc'],
    ['{a,d}.json', 'bc'],
    ['FOLDER/old/c.json', 'abd'],
    ['FOLDER/*.json', 'cd'],
  ])('passes over %s', async (pattern, left) => {
    const folder = folderOf(Object.fromEntries(names.map((name, index) => [name, [ours('abcd'[index])]])))
    const ids = []
    const options = { exclude: [pattern.replace('FOLDER', folder)], warn: (text) => ids.push(text) }
    for await (const { session } of readSessions([folder], options)) ids.push(session.id)
    expect(ids.join('')).toBe(left)
  })

  it('holds for a named file and in an audit, and warns of a pattern that matches nothing', async () => {
    const folder = folderOf({ 'a.json': [ours('a')], 'b.json': '{' })
    const warnings = []
    const paths = ['a.json', 'b.json'].map((name) => join(folder, name))
    const options = { paths, exclude: ['b.*', 'z'], out: join(folder, 'out'), onWarning: (text) => warnings.push(text) }
    expect((await audit(options)).sessionsRead).toBe(1)
    expect(warnings).toEqual(['--exclude "z" matches no file or folder.'])
  })
})
