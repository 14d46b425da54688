import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { bench, readConfig, report } from '../src/index.js'
import { configSchema } from '../src/settings/read-config.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, benchIn, lockerSession, user } from './sessions.js'

const sessions = ['a', 'b', 'c'].map((id) => lockerSession(id))
const read = (...path) => readFileSync(join(...path), 'utf8')

describe('bench', () => {
  it("writes the contract's columns to a new folder under runs/, and says that no model took part", async () => {
    const cwd = scratch({ 's.jsonl': `\uFEFF${sessions.map((one) => JSON.stringify(one)).join('\r\n\r\n')}` })
    const { code, stdout } = await runCli(['bench', 's.jsonl', '--window', '1024'], { cwd })
    expect([code, stdout]).toEqual([0, expect.stringMatching(/literal retention.*extractive summarizer stood in/s)])
    const dir = join(cwd, 'runs', readdirSync(join(cwd, 'runs'))[0])
    expect(read(dir, 'summary.csv')).toMatch(
      /^strategy,window,sessions,probes,errors,fidelity,fidelity_low,fidelity_high,fidelity_basis,retained,evidence_kept,score,context_tokens,replay_tokens,summarizations,summarizer_tokens,total_tokens,cost_usd,/,
    )
    expect(read(dir, 'probes.csv')).toMatch(
      /^session,probe,strategy,window,repeat,kind,age_turns,status,retained,evidence_kept,score,cause,context_tokens,question,expected,answer,/,
    )
    expect(readCsv(dir, 'summary.csv').map(({ strategy }) => strategy)).toEqual([
      'compact',
      'thrift',
      'naive',
      'compact-rolling',
      'steady',
      'full',
    ])
    expect(readCsv(dir, 'sessions.csv').at(-1)).toMatchObject({
      session: 'c',
      turns: '24',
      fidelity: '1',
      fidelity_low: '',
      score: '',
      summarizations: '0',
    })
  })

  const asking = (probe) => ({
    messages: [user('a'), assistant('b'), user('c')],
    probes: [{ question: 'q', answers: ['c'], ...probe }],
  })
  it.each([
    [['gone.json'], /gone\.json/],
    [['broken.json'], /broken\.json.*line 2/],
    [['other.json'], /other\.json/],
    [['s.json', 'twin.json'], /twin\.json.*"a"/],
    [['s.json', 'missing.json'], /missing\.json.*"m9"/],
    [['later.json'], /later\.json.*"m3"/],
    [['s.json', '--strategies', 'best'], /no strategy "best".*thrift/],
    [['s.json', '--window', '400'], /--output-reserve 512.*--window of 400/],
    [['s.json', '--window', '8,192'], /write 8192/],
    [['s.json', '--repeats', '0'], /--repeats is 0/],
    [['s.json', '--config', 'bad.yaml'], /bad\.yaml, line 2: window/],
    [['s.json', '--out', '.'], /probes\.csv would be overwritten/],
    [['s.json', '--out', 's.json'], /s\.json/],
  ])('exits 2 before any call on %j', async (args, message) => {
    const server = await serve()
    const cwd = scratch({
      's.json': sessions,
      'twin.json': sessions[0],
      'broken.json': '{"messages":\n[{"role" "user"}]}',
      'other.json': { name: 'x' },
      'missing.json': asking({ evidence: ['m9'] }),
      'later.json': asking({ evidence: ['m3'], after: 'm1' }),
      'bad.yaml': 'repeats: 2\nwindow: 4096\n',
      'probes.csv': 'mine',
    })
    const { code, stderr } = await runCli(['bench', ...args, '--model', 'openai:m'], { cwd, env: server.env })
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)])
    expect([/\n\s+at /.test(stderr), server.requests, existsSync(join(cwd, 'runs'))]).toEqual([false, [], false])
  })

  it('keeps recorded text as text in a spreadsheet and a terminal', async () => {
    const hostile = {
      id: '=cmd()',
      messages: [user('\u001b]0;title\u0007 @SUM(A1)')],
      probes: [{ kind: '\u001b[2J', question: '+1+1', answers: ['@SUM(A1)'], evidence: ['m1'] }],
    }
    const cwd = scratch({ 's.json': hostile })
    const outputs = [
      await runCli(['bench', 's.json', '--strategies', 'none,full', '--out', 'run'], { cwd }),
      await runCli(['explain', 'run', '=cmd()', 'p1', '--context'], { cwd }),
    ]
    expect(readCsv(cwd, 'run', 'probes.csv')[0]).toMatchObject({
      session: "'=cmd()",
      question: "'+1+1",
      expected: "'@SUM(A1)",
    })
    expect(readCsv(cwd, 'run', 'differences.csv')[0].difference).toBe('-1')
    expect(outputs.map(({ stdout }) => stdout.includes('\u001b'))).toEqual([false, false])
    expect(outputs[0].stdout).toContain("explain run '=cmd()' p1")
    expect(outputs[1].stdout).toMatch(/none at 8,192: lost \(shed\).*full at 8,192: kept.*user: \\u001b/s)
  })

  it('reports a plugin that throws, and finishes the rest', async () => {
    const cwd = scratch({
      's.json': sessions,
      'mine.ts': "export default { name: 'mine', start(): never { throw new Error('oops') } }",
    })
    const { code, stdout } = await runCli(['bench', 's.json', '--strategies', './mine.ts,tail', '--out', 'run'], {
      cwd,
    })
    expect([code, stdout]).toEqual([3, expect.stringContaining('The strategy threw: oops')])
    expect(readCsv(cwd, 'run', 'summary.csv')).toMatchObject([
      { errors: '12', fidelity: '' },
      { errors: '0', fidelity: '1' },
    ])
  })

  it.each([
    ['observe(turn) { turn.items[0].text = "" }', /read only/],
    ['observe() { Promise.reject(new Error("later")) }', /in the background.*later/],
    ['observe: () => new Promise(() => {})', /never settled/],
  ])('exits 3 with no stack trace for a plugin with %s', async (observe, message) => {
    const cwd = scratch({
      's.json': sessions,
      'mine.mjs': `export default { name: 'mine', start: () => ({ ${observe}, assemble: () => ({ blocks: [] }) }) }`,
    })
    const { code, stdout, stderr } = await runCli(['bench', 's.json', '--strategies', './mine.mjs,tail'], { cwd })
    expect([code, stdout + stderr, /\n\s+at /.test(stderr)]).toEqual([3, expect.stringMatching(message), false])
  })

  it('names no winner on two probes that happen to agree', async () => {
    const run = await benchIn({
      sessions: ['a', 'b'].map((id) => lockerSession(id, { facts: 1 })),
      strategies: ['none', 'tail'],
    })
    expect(readCsv(run.dir, 'differences.csv')).toMatchObject([{ difference: '-1', winner: '' }])
    // Two successes of two: the exact binomial bound is the square root of 0.025.
    expect(readCsv(run.dir, 'summary.csv')[1].fidelity_low).toBe('0.158114')
  })

  it('names no winner within the noise', async () => {
    const run = await benchIn({ sessions: sessions.slice(0, 1), strategies: ['none', 'tail'] })
    expect(readCsv(run.dir, 'differences.csv')).toMatchObject([{ difference: '-1', winner: '' }])
    const more = await benchIn({ sessions, strategies: ['none', 'thrift', 'tail'] })
    expect(readCsv(more.dir, 'differences.csv').map(({ winner }) => winner)).toEqual(['thrift', 'tail', ''])
    expect(readCsv(more.dir, 'summary.csv').map(({ unbeaten }) => unbeaten)).toEqual(['1', '1', '0'])
  })
})

describe('a config', () => {
  const yaml = `
paths: s.json
windows: [1024, 2048]
model: [openai:one, anthropic:two]
strategies:
  - tail
  - { use: thrift, label: strict, parameters: { floorMin: 2, floorMax: 2 } }
`
  it('runs a matrix of models with labelled strategies, and yields to flags', async () => {
    const { env } = await serve()
    const cwd = scratch({ 's.json': sessions, 'c.yaml': yaml })
    expect((await runCli(['bench', '--config', 'c.yaml', '--window', '4096', '--out', 'out'], { cwd, env })).code).toBe(
      0,
    )
    expect(
      readCsv(cwd, 'out', 'matrix.csv').map((row) => [row.reader, row.strategy, row.window, row.fidelity].join(' ')),
    ).toEqual([
      'openai:one tail 4096 1',
      'openai:one strict 4096 0',
      'anthropic:two tail 4096 1',
      'anthropic:two strict 4096 0',
    ])
  })

  it.each([
    ['version: 2', /newer bothways/],
    ['strategies:\n  - use: thrift\n    lable: x', /line 3: strategies.0.lable/],
    ['windows: [8192, big]', /line 1: windows.1/],
    ['a: [', /not valid YAML/],
  ])('refuses %j', (text, message) => {
    expect(() => readConfig(join(scratch({ 'c.yaml': text }), 'c.yaml'))).toThrow(message)
  })

  it('has its JSON Schema in the package', async () => {
    await expect(`${JSON.stringify(z.toJSONSchema(configSchema, { io: 'input' }), null, 2)}\n`).toMatchFileSnapshot(
      '../config/config.schema.json',
    )
  })
})

describe('shards', () => {
  it('merge into the CSVs of one run, unless one is missing, doubled or foreign', async () => {
    const dir = scratch()
    const shard = async (index, more) =>
      (
        await bench({
          sessions,
          windows: [1024],
          shard: { index, count: 2 },
          out: join(dir, `${index}${more ? 'x' : ''}`),
          ...more,
        })
      ).dir
    const [first, second, foreign, whole] = [
      await shard(1),
      await shard(2),
      await shard(2, { seed: 9 }),
      await benchIn({ sessions, windows: [1024] }),
    ]
    const merged = await report([second, first], { out: join(dir, 'all') })
    for (const name of readdirSync(whole.dir).filter((one) => one.endsWith('.csv')))
      expect(read(merged.dir, name)).toBe(read(whole.dir, name))
    await expect(report([second])).rejects.toThrow('Shard 1/2 is missing')
    await expect(report([first, second, first])).rejects.toThrow('both shard 1/2')
    await expect(report([first, foreign])).rejects.toThrow('seed was 1 and is now 9')
  })
})

describe('import and probes', () => {
  it('write our format, which imports unchanged', async () => {
    const cwd = scratch({
      'chat.json': {
        conversations: lockerSession('a').messages.map(({ role, content }) => ({
          from: role === 'user' ? 'human' : 'gpt',
          value: content,
        })),
      },
    })
    expect((await runCli(['probes', 'chat.json', '--plant', '4', '--out', 'one.jsonl'], { cwd })).code).toBe(0)
    expect((await runCli(['import', 'one.jsonl', '--out', 'two.jsonl'], { cwd })).code).toBe(0)
    expect(read(cwd, 'two.jsonl')).toBe(read(cwd, 'one.jsonl'))
    expect(JSON.parse(read(cwd, 'one.jsonl')).probes.filter(({ origin }) => origin === 'planted')).toHaveLength(4)
    expect((await runCli(['import', 'chat.json', '--out', 'chat.json'], { cwd })).code).toBe(2)
  })

  it("take a spreadsheet's probes in place of mined ones", async () => {
    const dir = scratch({ 'p.csv': 'My probes;\n\nQuestion;Answer\nWhich code opens ax2?;KX7002\n' })
    const run = await benchIn({
      sessions: [{ ...sessions[0], probes: [] }],
      probes: join(dir, 'p.csv'),
      strategies: ['full'],
    })
    expect(run.rows).toMatchObject([{ retained: true, info: { evidence: [{ id: 'ax2' }] } }])
  })
})
