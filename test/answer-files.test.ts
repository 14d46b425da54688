import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { addProbes, audit, bench, estimate, gate, reproduce, updateBaseline } from '../src/index.js'
import { requestHash } from '../src/models/model.js'
import { compacted, compactedSession, idle } from './audit-fixture.js'
import { lockerSessions, PROMPTS, project, SMALL, SMALL_FLAGS, summaryByPrompt } from './gate-fixture.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { asksForFates, assistant, benchIn, lockerReplies, user } from './sessions.js'

/** Answers each open request from its file alone, and gives their number. */
function answer(folder, reply = lockerReplies) {
  const open = readdirSync(folder).filter(
    (name) => name.endsWith('.request.md') && !existsSync(join(folder, name.replace('request', 'reply'))),
  )
  for (const name of open) {
    const file = readFileSync(join(folder, name), 'utf8')
    const section = (title) => new RegExp(`BEGIN ${title} \\w+ =====\\n([^]*)\\n===== END ${title}`).exec(file)?.[1]
    const request = { system: section('SYSTEM PROMPT') ?? '', text: section('MESSAGE') }
    writeFileSync(join(folder, /\w+\.reply\.md/.exec(file)[0]), reply(request))
  }
  return open.length
}

/** Repeats one command, answering in between, until it no longer waits. */
async function untilDone(command, folder, reply) {
  for (;;) {
    try {
      return await command()
    } catch (error) {
      if (error.reason !== 'waiting' || answer(folder, reply) === 0) throw error
    }
  }
}

const csvs = ({ dir }) =>
  ['summary.csv', 'sessions.csv', 'probes.csv'].map((name) => readFileSync(join(dir, name), 'utf8'))
const lockers = () => ({ ...SMALL, sessions: lockerSessions().slice(0, 2), strategies: ['compact-rolling'] })

function setUp() {
  const dir = scratch()
  const folder = join(dir, 'answers')
  return { dir, folder, spec: `files:${folder}`, out: join(dir, 'out'), recording: join(dir, 'recording.jsonl') }
}

describe('files:DIR', () => {
  it('exits 3 while requests wait, leaves no run behind, and then finishes', async () => {
    const { dir, at } = project()
    const flags = ['--limit', '1', '--strategies', 'tail', '--reader', 'files:answers', ...SMALL_FLAGS]
    const run = () => runCli(['bench', 'sessions.json', ...flags], { cwd: dir })
    expect(await run()).toMatchObject({ code: 3, stderr: expect.stringMatching(/^4 requests wait in answers/) })
    expect(readdirSync(at('runs')).filter((name) => name !== '.gitignore')).toEqual([])
    expect([statSync(at('answers')).mode & 0o077, existsSync(at('answers', '.gitignore'))]).toEqual([0, true])
    answer(at('answers'))
    expect((await run()).code).toBe(0)
  })

  it('gives what a server with the same replies gives, in every role, with one --out', async () => {
    const { folder, spec, out } = setUp()
    const withModel = (model) => ({ ...lockers(), summarizer: model, reader: model, judges: [model] })
    const run = await untilDone(() => bench({ ...withModel(spec), out, maxCost: 1 }), folder)
    await serve()
    const served = await benchIn(withModel('openai:scripted'))
    expect([run.complete, run.spend]).toEqual([true, []])
    expect(run.rows.map(({ score, answer }) => [score, answer])).toEqual(
      served.rows.map(({ score, answer }) => [score, answer]),
    )
  })

  it("serves a preset and a user's function, even one that swallows the failure", async () => {
    const { folder, spec, out } = setUp()
    const forgiving = async (messages, { summarize }) => {
      if (messages.length < 12) return messages
      const content = await summarize(messages.slice(0, -2)).catch(() => 'Lost.')
      return [{ role: 'user', content }, ...messages.slice(-2)]
    }
    const options = { ...lockers(), windows: [900], strategies: ['pi', forgiving], summarizer: spec, out }
    const run = await untilDone(() => bench(options), folder)
    expect(run.complete).toBe(true)
    expect(run.replays.every(({ totals }) => totals.summarizations > 0)).toBe(true)
  })

  it('gates two prompts, and asks for both sides at once', async () => {
    const { folder, spec, out } = setUp()
    const prompts = { prompt: PROMPTS['harmful.md'], against: PROMPTS['old.md'] }
    const options = { ...SMALL, sessions: lockerSessions(), ...prompts, summarizer: spec, out }
    expect((await gate(options).catch((error) => error)).requests).toHaveLength(8)
    const reply = (request) => (asksForFates(request) ? lockerReplies : summaryByPrompt)(request)
    expect((await untilDone(() => gate(options), folder, reply)).verdict).toBe('regression')
  })

  it('serves reproduce, audit and probes', async () => {
    const { dir, folder, spec, out } = setUp()
    const cells = [{ name: 'one', window: 600, outputReserve: 50, publishedModel: 'any' }]
    const sessions = lockerSessions().slice(0, 1)
    expect((await untilDone(() => reproduce({ sessions, cells, model: spec, out }), folder)).complete).toBe(true)

    const written = { sessions, probeWriter: spec, out: join(dir, 'probed.jsonl') }
    await expect(addProbes(written)).rejects.toMatchObject({ reason: 'waiting' })
    expect(existsSync(written.out)).toBe(false)
    const probe = '[{"question": "What opens the first locker?", "answer": "KX7000", "evidence": 0}]'
    expect(
      (
        await untilDone(
          () => addProbes(written),
          folder,
          () => probe,
        )
      ).probes,
    ).toBe(5)

    const rule = 'Always ask me before deleting old invoices from the billing archive.'
    const audited = {
      sessions: [
        compactedSession([user(rule), assistant('Yes.'), compacted('Invoices are in the billing archive.'), idle(1)]),
      ],
      judges: [spec],
      out: join(dir, 'audit'),
    }
    await expect(audit(audited)).rejects.toMatchObject({ reason: 'waiting' })
    expect(existsSync(audited.out)).toBe(false)
  })

  it.each([
    ['', 'empty'],
    [Buffer.from([0xff, 0xfe, 0x41]), 'UTF-8'],
    ['<think>Hm.</think>', 'reasoning'],
    ['Here are some questions.', 'form'],
  ])('names the unusable reply %j, and does not record it', async (text, reason) => {
    const { dir, folder, spec, recording } = setUp()
    const options = { sessions: lockerSessions().slice(0, 1), probeWriter: spec, recording, out: join(dir, 'p.jsonl') }
    const error = await untilDone(
      () => addProbes(options),
      folder,
      () => text,
    ).catch((error) => error)
    expect(error.requests).toMatchObject([{ fault: expect.stringContaining(reason) }])
    expect(error.message).toContain(`${error.requests[0].key}.reply.md`)
    expect(existsSync(recording)).toBe(false)
  })

  it('cuts a reply at the limit that its request states', async () => {
    const { folder, spec } = setUp()
    const run = await untilDone(
      () => benchIn({ ...lockers(), summarizer: spec, summaryTokens: 40 }),
      folder,
      () => 'word '.repeat(99),
    )
    expect(run.replays.every(({ summarizer }) => summarizer.cut === summarizer.calls)).toBe(true)
  })

  it('writes nothing for an estimate, and keeps its files from git in a folder that exists', async () => {
    const { folder, spec } = setUp()
    mkdirSync(folder)
    writeFileSync(join(folder, 'mine.md'), '')
    const [{ calls, usd }] = await estimate({ ...lockers(), strategies: ['tail'], reader: spec })
    expect([calls, usd, readdirSync(folder)]).toEqual([8, 0, ['mine.md']])
    await benchIn({ ...lockers(), summarizer: spec }).catch(() => {})
    expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toContain('*.request.md')
  })
})

describe('--recording', () => {
  it("keeps a request's hash", () => {
    // printf '["Summarize.","user: Hi",null,1200,1]' | sha256sum
    expect(requestHash({ system: 'Summarize.', text: 'user: Hi', maxTokens: 1200, repeat: 1 })).toBe('fa6da732f0106ded')
  })

  it('is refused where it has no summaries and no model is named, so the stand-in does not pass for it', async () => {
    const recording = join(scratch({ 'empty.jsonl': '' }), 'empty.jsonl')
    await expect(benchIn({ ...lockers(), recording })).rejects.toMatchObject({ name: 'InputError' })
  })

  it('replays a folder under any name, or with no model named', async () => {
    const { folder, spec, recording } = setUp()
    const withModel = (model) => ({ ...lockers(), summarizer: model, reader: model, judges: [model], recording })
    const first = await untilDone(() => benchIn(withModel(spec)), folder)
    const lines = readFileSync(recording, 'utf8')
    const moved = `${spec}-moved`
    const again = await benchIn({ ...withModel(moved), cacheOnly: true })
    expect(csvs(again).map((csv) => csv.replaceAll(moved, spec))).toEqual(csvs(first))
    expect(readFileSync(recording, 'utf8')).toBe(lines)

    writeFileSync(recording, lines.replaceAll(spec, 'some-model').replaceAll('\n', '\r\n'))
    const unnamed = await benchIn({ ...lockers(), recording })
    expect(readCsv(unnamed.dir, 'summary.csv')).toMatchObject([{ summarizer: 'some-model', errors: '0' }])
    const elsewhere = await benchIn({ ...lockers(), recording, windows: [500] })
    expect([elsewhere.complete, elsewhere.replays[0].fault]).toEqual([false, 'cache-miss'])
  })

  it('replays a service with its costs, and is filled again from the cache', async () => {
    const { dir, recording } = setUp()
    const server = await serve()
    const models = { 'openai:scripted': { price: { input: 1, output: 2 } } }
    const options = { ...lockers(), summarizer: 'openai:scripted', reader: 'openai:scripted', models }
    const cacheDir = join(dir, 'cache')
    const first = await benchIn({ ...options, recording, cacheDir })
    const sent = server.requests.length
    expect(csvs(await benchIn({ ...options, recording, cacheOnly: true }))).toEqual(csvs(first))
    await benchIn({ ...options, recording: `${recording}2`, cacheDir, concurrency: 1 })
    expect(readFileSync(`${recording}2`, 'utf8')).toBe(readFileSync(recording, 'utf8'))
    expect(server.requests).toHaveLength(sent)
  })

  it('refuses a file that is no recording', async () => {
    const { spec, recording } = setUp()
    writeFileSync(recording, '{"id":"mine"}\n')
    await expect(benchIn({ ...lockers(), summarizer: spec, recording })).rejects.toMatchObject({ name: 'InputError' })
  })

  it('that is shipped serves the arms that it has whole, and no baseline of the stand-in', async () => {
    const { dir, folder, spec, recording } = setUp()
    const bundled = { limit: 1, strategies: ['compact-rolling'], cacheDir: false, fallbackRecording: recording }
    const [standIn, recorded] = [join(dir, 'stand-in'), join(dir, 'recorded')]
    const out = (name) => ({ out: join(dir, name) })
    await updateBaseline({ ...bundled, baseline: standIn, ...out('a') })
    const summary = ({ text }) => `A summary of ${text.length} characters.`
    await untilDone(() => benchIn({ ...bundled, summarizer: spec, recording }), folder, summary)

    const run = await benchIn({ ...bundled, windows: [4096, 8192] })
    expect(readCsv(run.dir, 'summary.csv').map(({ summarizer }) => summarizer)).toEqual(['extractive', spec])
    expect((await gate({ ...bundled, baseline: standIn, ...out('b') })).verdict).toBe('pass')
    await updateBaseline({ ...bundled, baseline: recorded, ...out('c') })
    expect((await gate({ ...bundled, baseline: recorded, ...out('d') })).verdict).toBe('pass')
    await expect(gate({ ...bundled, baseline: recorded, prompt: 'Be brief.', ...out('e') })).rejects.toMatchObject({
      name: 'InputError',
    })
  })
})
