import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { LIMITS } from '../check-session.js'
import { readSessions } from './read-sessions.js'

let folder
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'bothways-sessions-'))
})
afterEach(() => rmSync(folder, { recursive: true }))

/** Writes the files, then reads `paths`, which are by default those files. */
async function load(files, paths = Object.keys(files)) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const sessions = []
  const warnings = []
  const fullPaths = paths.map((path) => join(folder, path))
  for await (const { session } of readSessions(fullPaths, { warn: (warning) => warnings.push(warning) })) {
    sessions.push(session)
  }
  return { sessions, ids: sessions.map(({ id }) => id), warnings }
}

const said = (content) => ({ role: 'user', content })
const session = (id, fields) => JSON.stringify({ id, messages: [said('Grüße 東京 <|endoftext|>')], ...fields })
const record = (uuid, fields) =>
  JSON.stringify({ type: 'user', uuid, parentUuid: null, sessionId: 's', message: said(`Say ${uuid}`), ...fields })
const [a, b] = [session('a'), session('b')]

describe('a file', () => {
  it.each([
    ['an array', `[${a},${b}]`],
    ['JSON Lines with a BOM, CRLF and blank lines', `\uFEFF${a}\r\n\r\n${b}\r\n`],
    ['two objects on a line', a + b],
    ['two documents', [a, b].map((text) => JSON.stringify(JSON.parse(text), null, 2)).join('\n')],
    ['an array too large to parse at once', `[${a},${' '.repeat(9e6)}\n${b}]`],
  ])('may be %s', async (_name, text) => {
    const messages = [{ id: 'm1', role: 'user', content: 'Grüße 東京 <|endoftext|>' }]
    expect((await load({ 'x.txt': text })).sessions).toEqual([
      { version: 1, id: 'a', messages },
      { version: 1, id: 'b', messages },
    ])
  })

  it('hands on early sessions before it meets a later mistake', async () => {
    writeFileSync(join(folder, 'x.json'), `[\n${a},\n${b},\noops]`)
    expect((await readSessions([join(folder, 'x.json')]).next()).value.session.id).toBe('a')
  })

  it.each([
    ['broken JSON', `${a}\n{"messages": [],}\n${b}`, /x.json, line 2: broken JSON/],
    ['a missing comma', `[\n${record('1')}\n${record('2')}\n]`, /line 3: broken JSON/],
    ['a line break in a string', `{\n"id": "a\nb"}`, /line 2: .*unexpected line break/],
    ['a document that is cut off', '{\n"messages": [\n', /line 2: the file ends inside/],
    ['our own lines, cut off', `${a}\n${b.slice(0, 20)}`, /line 2: the JSON breaks off/],
    ['UTF-16', Buffer.from(`\uFEFF${a}`, 'utf16le'), /Save the file as UTF-8/],
    ['Latin-1', Buffer.from('{"messages":[{"role":"user","content":"café au lait"}]}', 'latin1'), /as UTF-8/],
    ['an unknown format', '{"name": "x"}', /unknown format \(an object with "name"\)/],
    ['a stray value among sessions', `${a}\n{"name": "x"}\n${b}`, /line 2: unknown format/],
    ['a bad session among others', `[${a},{"messages":[{"role":"user"}]}]`, /x.json, item 2: message 1, "content"/],
    ['a session id used twice', `${a}\n${a}`, /line 2: duplicate session id "a", as in .*line 1/],
    ['a misspelt field', JSON.stringify({ model: 'm', messages: [said('Hi')], probe: [] }), /Rename it to "probes"/],
    ['deep nesting', `${'['.repeat(5000)}${']'.repeat(5000)}`, /nested more than 200/],
    ['nothing', '\n', /no session found/],
  ])('is refused for %s', async (_name, text, message) => {
    await expect(load({ 'x.json': text })).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    })
  })

  it('is refused when missing', async () => {
    await expect(load({}, ['gone.json'])).rejects.toThrow(/gone.json: no such file/)
  })

  it('warns once of a field that its sessions should not have', async () => {
    const { warnings } = await load({ 'x.jsonl': session('a', { owner: 1 }) + session('b', { owner: 2 }) })
    expect(warnings).toEqual([expect.stringMatching(/x.jsonl: left out .*\(2 times\): "owner"/)])
  })

  it('reads our own output back byte for byte', async () => {
    const call = { id: 'same', type: 'function', function: { name: 'ls', arguments: '{"path":"\uFEFF."}' } }
    const calling = { role: 'assistant', content: null, tool_calls: [call] }
    const files = { 'chat.json': JSON.stringify([said('Hi'), calling, calling]), 'a.json': a, 't.jsonl': record('1') }
    const write = ({ sessions }) => sessions.map((loaded) => `${JSON.stringify(loaded)}\n`).join('')
    const output = write(await load(files))
    expect(write(await load({ 'out.jsonl': output }))).toBe(output)
  })
})

describe('a transcript', () => {
  it.each(['{"type":"us', '{"type":"us\n', '{"type":', Buffer.from('{"type":"東').subarray(0, -1)])(
    'loads with a warning when its last line is %j',
    async (cut) => {
      const { sessions, warnings } = await load({
        't.jsonl': Buffer.concat([Buffer.from(`${record('1')}\n`), Buffer.from(cut)]),
      })
      expect(sessions[0].messages).toMatchObject([said('Say 1')])
      expect(warnings).toEqual([expect.stringContaining('line 2 is cut off')])
    },
  )

  it('is skipped with a warning when it holds no messages', async () => {
    const { ids, warnings } = await load({ 'new.jsonl': '{"type":"session","cwd":"."}', 'a.json': a })
    expect(ids).toEqual(['a'])
    expect(warnings).toEqual([expect.stringContaining('new.jsonl: skipped a session with no messages')])
  })

  it('is recognised after much bookkeeping', async () => {
    const { sessions } = await load({ 't.jsonl': '{"type":"summary"}\n'.repeat(300) + record('1') })
    expect(sessions[0].messages).toMatchObject([said('Say 1')])
  })

  it('gets an id of its own when another file has the same', async () => {
    const chat = JSON.stringify({ id: 's', conversations: [{ from: 'human', value: 'Hi' }] })
    expect((await load({ '1.json': chat, '2.json': chat })).ids).toEqual(['s', 's-2'])
  })

  it.each([
    ['an array of arrays', JSON.stringify([[said('One')], [said('Two')]])],
    ['an array on each line', `${JSON.stringify([said('One')])}\n${JSON.stringify([said('Two')])}`],
  ])('is one of several in %s', async (_name, text) => {
    expect((await load({ 'x.json': text })).sessions).toMatchObject([
      { id: 'x-1', messages: [said('One')] },
      { id: 'x-2', messages: [said('Two')] },
    ])
  })
})

describe('a folder', () => {
  it('is read in the order of names, without hidden folders, packages or runs', async () => {
    const passedOver = { '.git/x.json': a, 'node_modules/x.json': a, 'runs/1/run.json': '{}', 'runs/1/x.json': a }
    const files = { 'b.json': b, 'a/deep.json': a, 'Z.json': session('Z'), ...passedOver }
    expect(await load(files, ['.'])).toMatchObject({ ids: ['Z', 'a', 'b'], warnings: [] })
  })

  it('gives each file once, however it is reached', async () => {
    symlinkSync(folder, join(folder, 'loop'), 'junction')
    expect((await load({ 'a.json': a }, ['a.json', '.', 'loop/a.json'])).ids).toEqual(['a'])
  })

  it('names sessions after their files, and keeps the names apart', async () => {
    const files = { 'a/x.json': session(), 'b/x.json': session(), 'y.jsonl': session() + session() }
    expect((await load(files, ['.'])).ids).toEqual(['x', 'x-2', 'y-1', 'y-2'])
  })

  it('skips subagent logs and other files, with one warning', async () => {
    const files = {
      'a.json': a,
      'agent-1.jsonl': record('1', { isSidechain: true, agentId: '1' }),
      'lint.json': '[{"messages": [{"line": 1}]}]',
      'notes.md': '# Notes\n{"role": "user"}',
      'photo.png': Buffer.from([0x89, 0x50, 0, 0xff]),
      'tsconfig.json': '{ // A comment\n}',
    }
    const { ids, warnings } = await load(files, ['.'])
    expect(ids).toEqual(['a'])
    expect(warnings).toEqual([expect.stringMatching(/1 subagent log \(agent-1.jsonl\); 4 other files/)])
  })

  it.each([
    ['cut off', b.slice(0, -3)],
    ['in UTF-16', Buffer.from(`\uFEFF${b}`, 'utf16le')],
  ])('names the cause when it skips a session that is %s', async (_name, text) => {
    const { ids, warnings } = await load({ 'a.json': a, 'b.json': text }, ['.'])
    expect([ids, warnings]).toEqual([['a'], [expect.stringMatching(/b.json, line 1: .* It is skipped/)]])
  })
})

describe('with small limits', () => {
  const limits = { ...LIMITS }
  beforeEach(() => void Object.assign(LIMITS, { sessionBytes: 2 ** 20 }))
  afterEach(() => void Object.assign(LIMITS, limits))
  const line = JSON.stringify(said('word '.repeat(200)))

  it.each([
    ['a transcript', `${line}\n`.repeat(2000), /session is larger than 1 MB/],
    ['a session, before its end', `{"messages":[\n${`${line},\n`.repeat(2000)}`, /session is larger than 1 MB/],
  ])('%s is refused when too large', async (_name, text, message) => {
    await expect(load({ 'x.json': text })).rejects.toThrow(message)
  })

  it('a string is refused when too long, before its end', async () => {
    Object.assign(LIMITS, { ...limits, stringBytes: 2 ** 20 })
    await expect(load({ 'x.json': `{"system":"${'a'.repeat(17e6)}` })).rejects.toThrow(/string is longer than 1 MB/)
  })

  it('a file may be larger than a session', async () => {
    expect((await load({ 'x.jsonl': `{"messages":[${line}]}\n`.repeat(1100) })).ids).toHaveLength(1100)
  })
})
