import { describe, expect, it } from 'vitest'
import { commandLine } from '../src/cli/terminal.js'
import { forTerminal } from '../src/text/plain-text.js'
import { readCsv, runCli, scratch, startCli } from './run-cli.js'
import { lockerSession, user } from './sessions.js'

it('a closed pipe changes neither the run nor its exit code', async () => {
  // The second file draws a warning, so that both streams are written to.
  const cwd = scratch({
    'a.json': lockerSession('a'),
    'b.json': { ...lockerSession('b'), system: ' the'.repeat(9000) },
  })
  const { child, done } = startCli(['bench', '.', '--strategies', 'naive', '--out', 'out'], { cwd })
  child.stdout.destroy()
  child.stderr.destroy()
  expect([(await done).code, readCsv(cwd, 'out', 'summary.csv').length]).toEqual([0, 1])
})

describe("a user's text", () => {
  const odd = (name) => `${name}\nFORGED\r\n::error::x\u001b[2J`
  const given = lockerSession('a')
  const session = {
    id: odd('session'),
    messages: [user('Hello\n::error::x\n  ::stop-commands::y ##[error]z', { id: odd('message') }), ...given.messages],
    probes: [
      { id: odd('probe'), kind: odd('kind'), question: 'What?', answers: ['Hello'], evidence: [odd('message')] },
    ],
  }
  const config = { strategies: [{ use: 'none', label: odd('label') }, 'full'] }

  it('starts no line and drives no terminal, in any command', async () => {
    const crowded = { ...given, id: odd('crowded'), system: ' the'.repeat(9000) }
    const cwd = scratch({ [`${odd('file')}.json`]: [session, crowded], 'c.yaml': config })
    const [file, out] = [`${odd('file')}.json`, odd('out')]
    for (const [code, ...args] of [
      [0, 'bench', file, '--config', 'c.yaml', '--out', out],
      [0, 'explain', out, session.id, odd('probe'), '--context'],
      [0, 'compare', out, out, '--out', odd('compared')],
      [0, 'import', file, '--out', odd('imported')],
      [2, 'explain', out, odd('unknown'), 'p'],
      [2, 'bench', '--window', odd('flag')],
    ]) {
      const result = await runCli(args, { cwd })
      const printed = result.stdout + result.stderr
      expect([result.code, printed]).toEqual([code, expect.stringContaining('\\nFORGED')])
      expect(printed).not.toMatch(/^\s*(?:FORGED|::)|##\[|(?!\n)\p{Cc}/mu)
    }
  })

  it('can be pasted back from a command line', () => {
    expect(commandLine("it's\na\\b")).toContain(String.raw`$'it\'s\na\\b'`)
  })

  it('keeps the colons that are harmless', () => {
    expect(forTerminal('std::vector\n ::1')).toBe('std::vector\n \\u003a:1')
  })
})
