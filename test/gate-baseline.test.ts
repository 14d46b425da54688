import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench, compare, gate, InputError, updateBaseline } from '../src/index.js'
import {
  lockerSessions,
  PROMPTS,
  project,
  SCRIPTED,
  SMALL,
  SMALL_FLAGS,
  serveSummaries,
  WIDE_MARGIN,
} from './gate-fixture.js'
import { github } from './made-up-secrets.js'
import { runCli } from './run-cli.js'

/** A plugin that keeps the first `turns` turns. */
const plugin = ({ turns = 9 } = {}) => `
  import { defineStrategy } from 'bothways'
  export default defineStrategy('first', { turns: ${turns} }, (_, { turns }) => {
    const seen = []
    return {
      observe: (turn) => void seen.push(turn),
      assemble: () => ({ blocks: seen.slice(0, turns).flatMap(({ items }) => items.map(({ text }) => text)) }),
    }
  })`

/** A project with a baseline, and options for a further command on it with an output folder of its own. */
async function withBaseline(settings = {}) {
  const folder = project()
  let commands = 0
  const next = (more = {}) => ({
    baseline: folder.at('base'),
    cacheDir: folder.at('cache'),
    out: folder.at(`out${commands++}`),
    ...more,
  })
  const first = { ...SMALL, paths: [folder.at('sessions.json')], strategies: ['compact-rolling', 'tail'] }
  await updateBaseline(next({ ...first, ...settings }))
  return { ...folder, next, stored: () => JSON.parse(folder.read('base', 'baseline.json')) }
}

describe('a bare gate', () => {
  it('runs what runs/baseline was made with, and stops an edit to its prompt', async () => {
    const { dir, at, read } = project()
    const run = (...args) => runCli(['gate', ...args], { cwd: dir })
    expect(
      (
        await run(
          'sessions.json',
          '--update-baseline',
          '--prompt',
          'old.md',
          '--strategies',
          'compact-rolling',
          ...SMALL_FLAGS,
        )
      ).code,
    ).toBe(0)
    expect(read('runs', 'baseline', 'baseline.json')).not.toMatch(/locker|KX70/)

    writeFileSync(at('old.md'), PROMPTS['harmless.md'])
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('--accept-unmeasured') })
    expect((await run('--update-baseline', '--accept-unmeasured')).code).toBe(0)
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('accepted unmeasured') })
  })
})

describe('a baseline', () => {
  it('does not pin on the new side a note that is true of both', async () => {
    const { next } = await withBaseline()
    expect((await gate(next())).caveats).toContainEqual(expect.stringMatching(/^No model wrote the summaries/))
  })

  it('has the same bytes when it is written again', async () => {
    const { next, read } = await withBaseline()
    const first = read('base', 'baseline.json')
    await updateBaseline(next())
    expect(read('base', 'baseline.json')).toBe(first)
  })

  it('catches a changed default and changed code, but keeps a parameter that was set', async () => {
    const { at } = project({ 'first.ts': plugin() })
    const strategies = [at('first.ts'), { use: at('first.ts'), label: 'pinned', parameters: { turns: 10 } }]
    const given = { paths: [at('sessions.json')], windows: [8192], baseline: at('base'), strategies }
    await updateBaseline({ ...given, out: at('first') })
    writeFileSync(at('first.ts'), plugin({ turns: 2 }))

    const { arms, changes } = await gate({ ...given, out: at('out') })
    expect(arms).toMatchObject([
      { verdict: 'regression', difference: { before: 0.5, after: 0.25 } },
      { strategy: 'pinned', verdict: 'pass' },
    ])
    expect(changes[0]).toBe("The strategy first: its plugin's source changed; turns was 9 and is now 2.")
  })

  it('is written over a regression only once that is accepted', async () => {
    const { next, read } = await withBaseline({ strategies: [{ use: 'full', label: 'mine' }] })
    const [first, strategies] = [read('base', 'baseline.json'), [{ use: 'none', label: 'mine' }]]
    expect(await updateBaseline(next({ strategies }))).toMatchObject({
      written: false,
      comparison: { verdict: 'regression' },
    })
    expect(read('base', 'baseline.json')).toBe(first)
    expect((await updateBaseline(next({ strategies, acceptRegression: true }))).written).toBe(true)
    // Both sides now keep nothing.
    expect((await gate(next())).verdict).toBe('inconclusive')
  })

  it('reports a strategy that only one side has, and does not pass it', async () => {
    const { next } = await withBaseline()
    const { arms, verdict } = await gate(next({ strategies: ['tail', 'naive'] }))
    expect(arms.map(({ verdict }) => verdict)).toEqual(['inconclusive', 'pass', 'not-compared'])
    expect(verdict).toBe('inconclusive')
  })

  it('is not compared under other conditions', async () => {
    const [server, { next }] = [await serveSummaries(), await withBaseline()]
    for (const [more, message] of [
      [{ limit: 3 }, /session "d" is gone/],
      [{ seed: 2 }, /--seed was 1 and is now 2/],
      [{ outputReserve: 60 }, /--output-reserve was 50/],
      [{ encoding: 'o200k_base' }, /--encoding was/],
      [{ windows: [700] }, /share no strategy and window/],
      [{ reader: SCRIPTED }, /the models differ/],
      [{ prompt: 'Another.' }, /only a model can read a prompt/],
    ])
      await expect(gate(next(more))).rejects.toThrow(message)
    expect(server.load.calls).toBe(0)
  })

  it('takes a changed prompt only once it has passed on the named summarizer, and still needs no key', async () => {
    await serveSummaries()
    const { next, stored } = await withBaseline({ prompt: PROMPTS['old.md'] })
    await expect(updateBaseline(next({ prompt: PROMPTS['harmless.md'] }))).rejects.toThrow(/--model SPEC/)
    const harmful = await updateBaseline(next({ prompt: PROMPTS['harmful.md'], summarizer: SCRIPTED }))
    expect(harmful).toMatchObject({ written: false, comparison: { verdict: 'regression' } })
    expect(stored().prompt).toEqual([PROMPTS['old.md']])

    await updateBaseline(next({ prompt: PROMPTS['harmless.md'], summarizer: SCRIPTED, margin: WIDE_MARGIN }))
    expect(stored()).toMatchObject({
      prompt: [PROMPTS['harmless.md']],
      promptChange: { accepted: 'measured', summarizer: SCRIPTED },
      settings: { summarizer: 'extractive', repeats: 1 },
    })
    expect((await gate(next({ prompt: PROMPTS['harmless.md'] }))).verdict).toBe('pass')
  })

  it('never calls the model that it was made with unless that is named again', async () => {
    const server = await serveSummaries()
    const { next } = await withBaseline({ summarizer: SCRIPTED, repeats: 2 })
    const calls = server.load.calls
    await expect(gate(next({ cacheDir: false }))).rejects.toThrow(/the models differ/)
    await expect(updateBaseline(next({ cacheDir: false }))).rejects.toThrow(/Name its models again/)
    expect(server.load.calls).toBe(calls)
    expect((await gate(next({ summarizer: SCRIPTED, prompt: PROMPTS['harmful.md'] }))).verdict).toBe('regression')
  })

  it('is not written from an incomplete run', async () => {
    await serveSummaries(() => ({ fault: 'server-error' }))
    const { at } = await withBaseline({ summarizer: SCRIPTED, retries: 0, repeats: 1, limit: 1 })
    expect(existsSync(at('base'))).toBe(false)
  })

  it.each([
    [(text) => `<<<<<<< HEAD\n${text}`, /is damaged/],
    [(text) => text.replace(/"[01] [01] /, '"'), /do not match its probes/],
    [(text) => text.replace(/"version": \d+/, '"version": 99'), /Upgrade/],
  ])('says what is wrong with a file that was tampered with (%#)', async (edit, message) => {
    const { next, at, read } = await withBaseline({ limit: 1 })
    writeFileSync(at('base', 'baseline.json'), edit(read('base', 'baseline.json')))
    await expect(gate(next())).rejects.toThrow(message)
  })
})

describe('an edited baseline', () => {
  async function edited(edit, settings) {
    const made = await withBaseline({ limit: 1, ...settings })
    const content = made.stored()
    edit(content, made)
    writeFileSync(made.at('base', 'baseline.json'), JSON.stringify(content))
    return made
  }

  it('runs no file, by itself or under a label that the caller names', async () => {
    const { next, at } = await edited(({ sources }, { at }) => {
      writeFileSync(at('x.mjs'), `(await import('node:fs')).writeFileSync(${JSON.stringify(at('ran'))}, '')`)
      sources.strategies = [{ label: 'tail', use: '../x.mjs', parameters: {} }]
    })
    for (const command of [gate, updateBaseline]) {
      for (const more of [{}, { strategies: ['tail'] }]) await expect(command(next(more))).rejects.toThrow(InputError)
    }
    expect(existsSync(at('ran'))).toBe(false)
  })

  it('chooses no server and no key, and lifts no cap with a price', async () => {
    const [other, own] = [await serveSummaries(), await serveSummaries()]
    const model = { summarizer: SCRIPTED, repeats: 1, cacheDir: false }
    const { next } = await edited(({ settings }) => {
      settings.models = { [SCRIPTED]: { baseUrl: other.url, apiKeyEnv: 'PATH', price: { input: 0, output: 0 } } }
    }, model)
    await expect(gate(next({ ...model, maxCost: 1 }))).rejects.toThrow(/--price/)
    const calls = own.load.calls
    expect((await updateBaseline(next(model))).written).toBe(true)
    expect([other.load.calls, own.load.calls > calls]).toEqual([0, true])
  })

  it.each([
    ['outside the project', () => join(project().dir, 'old.md')],
    ['that is hidden', ({ at }) => at('.netrc')],
    ['that holds a secret', ({ at }) => at('keys.txt')],
  ])('takes no file %s for its prompt', async (_, choose) => {
    const { next, stored } = await edited(({ sources }, made) => {
      writeFileSync(made.at('.netrc'), 'Private.')
      writeFileSync(made.at('keys.txt'), github)
      sources.promptFile = relative(made.at('base'), choose(made))
    })
    const { prompt } = stored()
    await expect(updateBaseline(next({ acceptUnmeasured: true }))).rejects.toThrow(/--prompt/)
    expect(stored().prompt).toEqual(prompt)
  })

  it('takes no hidden file for its probes', async () => {
    const { next } = await edited(({ sources }, { at }) => {
      writeFileSync(at('.netrc'), 'Private.')
      sources.probes = '../.netrc'
    })
    await expect(gate(next())).rejects.toThrow(/yourself with --probes/)
  })

  it('gates on data outside the project, which it knows by hash, but takes none in', async () => {
    const paths = [project().at('sessions.json')]
    const { next } = await withBaseline({ paths })
    expect((await gate(next())).verdict).toBe('pass')
    await expect(updateBaseline(next())).rejects.toThrow(InputError)
    expect((await updateBaseline(next({ paths }))).written).toBe(true)
  })
})

describe('a full run', () => {
  it('stands in for a baseline, and is never written over', async () => {
    const { at, next } = await withBaseline()
    const sessions = lockerSessions()
    await bench({ ...SMALL, sessions, strategies: ['compact-rolling', 'tail'], out: at('run') })
    expect((await gate(next({ baseline: at('run'), sessions }))).verdict).toBe('pass')
    expect((await compare(at('base'), at('run'), { out: at('compared') })).verdict).toBe('pass')
    await expect(updateBaseline(next({ baseline: at('run') }))).rejects.toThrow(/holds a full run/)
    await expect(compare(at('base'), at('run'), { out: at('run') })).rejects.toThrow(/would be overwritten/)
  })

  it('with rows missing gives no verdict', async () => {
    const { at, next, read } = await withBaseline()
    renameSync(at('out0', 'baseline'), at('run'))
    const lines = read('run', 'results.jsonl').split('\n')
    const gone = lines.findIndex((line) => line.includes('"type":"probe"'))
    writeFileSync(at('run', 'results.jsonl'), lines.toSpliced(gone, 1).join('\n'))
    expect((await compare(at('base'), at('run'), { out: at('compared') })).verdict).toBe('incomplete')
    expect((await gate(next({ baseline: at('run'), sessions: lockerSessions() }))).verdict).toBe('incomplete')
  })
})
