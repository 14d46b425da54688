import { execFileSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { compare, gate, gateRuns } from '../src/index.js'
import {
  lockerSessions,
  PROMPTS,
  project,
  SCRIPTED,
  SMALL,
  SMALL_FLAGS,
  serveSummaries,
  summaryByPrompt,
  WIDE_MARGIN,
} from './gate-fixture.js'
import { runCli } from './run-cli.js'
import { asksForFates, benchIn, lockerSession } from './sessions.js'

const command = (prompt, ...more) => [
  ...['gate', 'sessions.json', '--prompt', prompt, '--against', 'old.md', '--summarizer', SCRIPTED],
  ...[...SMALL_FLAGS, '--out', 'out', ...more],
]

function options({ at }, more = {}) {
  return {
    ...{
      ...SMALL,
      sessions: lockerSessions(),
      summarizer: SCRIPTED,
      repeats: 1,
      margin: WIDE_MARGIN,
      out: at('out'),
      cacheDir: at('cache'),
    },
    ...{ prompt: PROMPTS['harmful.md'], against: PROMPTS['old.md'], ...more },
  }
}

describe('the gate command on a prompt', () => {
  it('exits 1 on a harmful edit, and names the lost probes in every report', async () => {
    const { dir, at, read } = project({ 'summary.md': 'An earlier step.\n' })
    const env = { ...(await serveSummaries()).env, GITHUB_STEP_SUMMARY: at('summary.md') }
    const { code, stdout } = await runCli(command('harmful.md'), { cwd: dir, env })

    expect(code).toBe(1)
    for (const report of [stdout, read('out', 'gate.md'), read('out', 'gate.xml')]) {
      expect(report).toContain('What is the code of locker ax1?')
      expect(report).not.toContain('locker ax0')
    }
    expect(read('out', 'gate.md')).toMatch(/^## Gate: regression.*locker ax1.*“KX7001”.*### Statistics/s)
    expect(read('summary.md')).toBe(`An earlier step.\n\n${read('out', 'gate.md')}`)
    expect(read('out', 'gate.xml')).toContain('<failure type="regression"')
    expect(read('out', 'report.html')).toContain('bothways: regression')
    const stored = JSON.parse(read('out', 'gate.json'))
    expect(stored).toMatchObject({ version: 1, after: { repeats: 1 }, arms: [{ strategy: 'compact-rolling' }] })

    const again = await compare(at('out', 'before'), at('out', 'after'), { out: at('again') })
    expect(again.arms).toEqual(stored.arms)
  })

  it('exits 4 on a harmless edit with too few probes to show it', async () => {
    const { env } = await serveSummaries()
    expect((await runCli(command('harmless.md', '--limit', '1'), { cwd: project().dir, env })).code).toBe(4)
  })

  it('exits 3 when the server is dead', async () => {
    const { dir, read } = project()
    const server = await serveSummaries()
    await server.close()
    const { code, stdout } = await runCli(command('harmless.md', '--retries', '0', '--limit', '1'), {
      cwd: dir,
      env: server.env,
    })
    expect([code, stdout]).toEqual([3, expect.stringContaining('--resume --out out')])
    expect(read('out', 'gate.xml')).toContain('<error type="incomplete"')
  })

  it('estimates both sides, and calls and writes nothing', async () => {
    const { dir, at } = project()
    const server = await serveSummaries()
    const { code, stdout } = await runCli(command('harmful.md', '--estimate', '--limit', '1'), {
      cwd: dir,
      env: server.env,
    })
    expect([code, stdout.match(/^summarizer/gm).length, server.load.calls]).toEqual([0, 2, 0])
    expect(existsSync(at('out'))).toBe(false)
  })

  it('refuses a margin that could be a share or a percentage', async () => {
    const { code, stderr } = await runCli(command('harmful.md', '--margin', '5'), { cwd: project().dir })
    expect([code, stderr]).toEqual([2, expect.stringContaining('Write 5%')])
  })
})

describe('gate()', () => {
  it('has the summarizer judge each summary once, blind to its prompt', async () => {
    const server = await serveSummaries()
    await gate(options(project(), { limit: 2 }))
    const asked = server.requests.filter(asksForFates).map(({ system, text }) => system + text)
    expect(asked).toHaveLength(4)
    for (const prompt of Object.values(PROMPTS)) expect(asked.join()).not.toContain(prompt)
  })

  it("takes its window from the sessions' own compactions", async () => {
    const sessions = lockerSessions().map((one) => ({
      ...one,
      compactions: [{ after: `${one.id}x3`, summary: 'So far.' }],
    }))
    const warnings = []
    const given = options(project(), { sessions, windows: undefined, onWarning: (one) => warnings.push(one) })
    await serveSummaries()
    const [{ windows }] = await gateRuns(given)
    // Three of a session's four stretches come before its compaction.
    const { sessions: sizes } = await benchIn({ sessions, strategies: ['none'] })
    expect(windows[0] / sizes[0].tokens).toBeCloseTo(0.75, 1)
    expect(warnings.join()).toContain('--window')
  })

  it('stays incomplete over a resume for as long as a failure is left', async () => {
    let failing = true
    await serveSummaries((request) =>
      failing && request.text.includes('locker cx0') ? { fault: 'server-error' } : summaryByPrompt(request),
    )
    const given = options(project(), { prompt: PROMPTS['harmless.md'], retries: 0 })
    expect(await gate(given)).toMatchObject({ verdict: 'incomplete', arms: [] })
    expect((await gate({ ...given, resume: true })).verdict).toBe('incomplete')
    failing = false
    expect((await gate({ ...given, resume: true })).verdict).toBe('pass')
  })

  it('is incomplete when the cost cap stops the first side', async () => {
    await serveSummaries()
    const models = { [SCRIPTED]: { price: { input: 1000, output: 1000 } } }
    expect((await gate(options(project(), { models, maxCost: 0.01 }))).verdict).toBe('incomplete')
  })

  it('leaves out what never summarizes, and judges each window by itself', async () => {
    await serveSummaries()
    const result = await gate(options(project(), { strategies: ['compact-rolling', 'tail'], windows: [600, 50_000] }))
    expect(result.arms).toMatchObject([
      { strategy: 'compact-rolling', window: 600, verdict: 'regression' },
      { strategy: 'compact-rolling', window: 50_000, verdict: 'not-compared' },
    ])
    expect(result.caveats.join()).toContain('never used the prompt: tail.')
  })

  it('does not pass when compaction never fired', async () => {
    await serveSummaries()
    await expect(gate(options(project(), { windows: [50_000] }))).rejects.toThrow(/never fired.*Lower --window/)
  })

  it.each([
    [{ summarizer: undefined, reader: SCRIPTED }, /only a model can read a prompt/],
    [{ windows: undefined }, /--window/],
    [{ against: ' \n' }, /is empty/],
    [{ baseline: 'somewhere' }, /--against has no place/],
    [{ margin: 5 }, /--margin is 5/],
    [{ against: undefined, againstFile: 'git:HEAD' }, /name the file/],
    [{ against: undefined, againstFile: 'git:--help' }, /not a revision/],
    [{ against: undefined, againstFile: 'git::old.md' }, /not a revision/],
  ])('refuses %j before any call', async (more, message) => {
    const [server, folder] = [await serveSummaries(), project()]
    await expect(gate(options(folder, more))).rejects.toThrow(message)
    expect([server.load.calls, existsSync(folder.at('out'))]).toEqual([0, false])
  })

  it('reads the old prompt from git', async () => {
    const [server, folder] = [await serveSummaries(), project()]
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: folder.dir })
    git('init', '--quiet')
    git('add', 'old.md')
    git('commit', '--quiet', '--no-gpg-sign', '-m', 'Add the prompt')
    writeFileSync(folder.at('old.md'), PROMPTS['harmful.md'])
    const given = options(folder, { prompt: undefined, against: undefined, promptFile: folder.at('old.md') })

    await expect(gate({ ...given, againstFile: 'git:nowhere' })).rejects.toThrow(/git cannot read nowhere/)
    expect((await gate({ ...given, againstFile: 'git:HEAD' })).verdict).toBe('regression')
    expect(new Set(server.requests.filter((one) => !asksForFates(one)).map(({ system }) => system))).toEqual(
      new Set([PROMPTS['old.md'], PROMPTS['harmful.md']]),
    )

    const config = { ...SMALL, version: 1, paths: 'sessions.json', prompt: 'old.md', summarizer: SCRIPTED, repeats: 1 }
    writeFileSync(folder.at('c.yaml'), JSON.stringify({ ...config, cacheDir: 'cache' }))
    const run = (...args) => runCli(['gate', '--config', 'c.yaml', ...args], { cwd: folder.dir, env: server.env })
    // A config's prompt goes to the baseline, unless a flag names the old one.
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('runs/baseline') })
    expect((await run('--against', 'git:HEAD:old.md')).code).toBe(1)
  })

  it('keeps recorded text as text in Markdown and XML', async () => {
    await serveSummaries()
    const folder = project()
    const question = '<b>a|b</b> [x](https://example.com) @team #12 `c`\n\u001b[2J\uffff &'
    const sessions = ['a', 'b'].map((id) => {
      const session = lockerSession(id, { gap: 7 })
      return { ...session, probes: session.probes.map((probe) => ({ ...probe, question })) }
    })
    await gate(options(folder, { sessions }))

    const [markdown, xml] = [folder.read('out', 'gate.md'), folder.read('out', 'gate.xml')]
    expect(markdown).toMatch(/^- .*example\.com.*The old words/m)
    expect(markdown).not.toMatch(/<b>|[^\\]\]\(|https:\/\/|@team|#12\b(?!;)|[^\\]`/)
    expect(xml).toContain('&#60;b&#62;a|b')
    for (const forbidden of ['\u001b', '\uffff', '& ']) expect(xml).not.toContain(forbidden)
  })
})
