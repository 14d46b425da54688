import { describe, expect, it } from 'vitest'
import { filledPrompt } from '../src/models/summary-text.js'
import { runText } from '../src/reports/run-text.js'
import { lockerSessions, project, SCRIPTED, SMALL_FLAGS, serveSummaries } from './gate-fixture.js'
import { readCsv, runCli } from './run-cli.js'
import { benchIn, lockerSession } from './sessions.js'

describe('several --prompt files', () => {
  const both = [
    'sessions.json',
    '--prompt',
    'old.md',
    '--prompt',
    'harmful.md',
    '--summarizer',
    SCRIPTED,
    ...SMALL_FLAGS,
  ]

  it('run side by side in bench, which says what each drops', async () => {
    const { dir, at } = project()
    const { env } = await serveSummaries()
    const { code, stdout } = await runCli(['bench', ...both, '--strategies', 'compact-rolling', '--out', 'out'], {
      cwd: dir,
      env,
    })
    expect(code).toBe(0)
    expect(stdout).toMatch(
      /What harmful.md drops and old.md keeps.*\n.*: 12 details\n(?: +- What is the code.*\n.*“The code.*\n){3}/,
    )
    expect(readCsv(at('out'), 'matrix.csv').map(({ prompt, retained }) => [prompt, Number(retained)])).toEqual([
      ['old.md', 1],
      ['harmful.md', 0.25],
    ])
  })

  it('are refused by gate, which would judge only one', async () => {
    expect(await runCli(['gate', ...both], { cwd: project().dir })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('takes one --prompt'),
    })
  })
})

describe('--summary-tokens', () => {
  const options = { sessions: [lockerSession('a', { gap: 70 })], windows: [10_000], summarizer: SCRIPTED }

  it.each([
    ['compact', {}, 1200, false],
    ['compact', { summaryTokens: 3000 }, 3000, true],
    ['compact-rolling', { outputReserve: 1000 }, 3000, false],
    ['compact-rolling', { summaryTokens: 2000 }, 2000, true],
    ['compact-rolling', { shortSummaries: true }, 1200, false],
    [{ use: 'compact-rolling', parameters: { summaryTokens: 1200 } }, {}, 1200, true],
  ])('%j with %j allows %i tokens', async (strategy, more, allowed, isStated) => {
    const server = await serveSummaries()
    await benchIn({ ...options, strategies: [strategy], ...more })
    const sent = server.requests.map(
      ({ body, text }) =>
        `${body.max_tokens ?? body.max_completion_tokens} ${text.endsWith(`under ${allowed} tokens.)`)}`,
    )
    expect([...new Set(sent)]).toEqual([`${allowed} ${isStated}`])
  })

  it('is named where replies are cut', async () => {
    await serveSummaries(() => ({ fault: 'cut' }))
    const run = await benchIn({
      ...options,
      sessions: lockerSessions(),
      windows: [1200],
      strategies: ['compact-rolling'],
    })
    expect(runText(run)).toContain('--summary-tokens')
  })
})

describe("a prompt's slots", () => {
  const request =
    'PREVIOUS SUMMARY (extend/merge, do not lose facts):\nOld.\n\n---\n\nCONVERSATION TO SUMMARISE:\nuser: $& {summary}'

  it.each([
    ['Summarize.', undefined],
    ['Reply as {"history": []}.', undefined],
    ['A {{ history }} B', `A ${request} B`],
    ['{summary}|{new_lines}', 'Old.|user: $& {summary}'],
  ])('in %s', (prompt, filled) => {
    expect(filledPrompt(prompt, request)).toBe(filled)
  })
})
