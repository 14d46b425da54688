// Runs the gate's command on real sessions, for changes whose harm is known, and exits 1 if a verdict is wrong.
// Usage: tsx scripts/check-gate.ts SESSIONS [--only PATTERN] [--out DIR] [-- MORE FLAGS OF THE GATE]

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import type { Comparison } from '../src/gate/verdict/comparison.js'
import { readSessions, type Session } from '../src/index.js'
import { points, withInterval } from '../src/text/figures.js'
import { startServer } from '../test/loopback-server.js'
import { CHANGES, oldSummarizers, type Summarizer } from './check-gate/summarizers.js'

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url))

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', default: '' }, out: { type: 'string' } },
  allowPositionals: true,
})
const [path, ...flags] = positionals
if (!path) throw new Error('Give a file or folder of sessions that have real compactions.')
const out = values.out ?? mkdtempSync(join(tmpdir(), 'check-gate-'))
const at = (...names: string[]): string => join(out, ...names)

const sessions: Session[] = []
for await (const { session } of readSessions([path])) sessions.push({ ...session, probes: undefined })
mkdirSync(out, { recursive: true })
writeFileSync(at('sessions.jsonl'), sessions.map((session) => `${JSON.stringify(session)}\n`).join(''))

/** By the prompt that asks for each. */
const summarizers = new Map<string, Summarizer>()
const server = await startServer({ record: false, reply: ({ system, text }) => summarizers.get(system)?.(text) ?? '' })

function promptFor(name: string, summarizer: Summarizer): string {
  summarizers.set(name, summarizer)
  writeFileSync(at(`${name}.md`), name)
  return at(`${name}.md`)
}

async function gate(name: string, prompt: string, against: string): Promise<number> {
  const args = [
    ...['gate', at('sessions.jsonl'), '--prompt', prompt, '--against', against, '--summarizer', 'openai:scripted'],
    ...['--no-cache', '--out', at(name), ...(flags.includes('--window') ? [] : ['--window', '128000']), ...flags],
  ]
  const child = spawn(process.execPath, [MAIN, ...args], { env: server.env })
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  writeFileSync(at(`${name}.txt`), stderr + stdout)
  if (![0, 1, 4].includes(code)) throw new Error(stderr + stdout)
  return code
}

console.log(`The gate's output is in ${out}.\n`)
console.log("| Old summary | Change | Should exit | Exits | Repeats | Probes | All | The user's words |")
console.log('| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |')
const recorded = sessions.flatMap(({ compactions = [] }) => compactions.flatMap(({ summary }) => summary || []))
try {
  for (const [base, old] of Object.entries(oldSummarizers(recorded))) {
    for (const [change, { isHarmful, apply }] of Object.entries(CHANGES)) {
      const name = `${base}.${change}`
      // A summary that is already written cannot be kept from reading.
      if (name === 'recorded.user-unread' || !new RegExp(values.only).test(name)) continue
      const code = await gate(name, promptFor(name, apply(old)), promptFor(base, old))
      const { after, arms }: Comparison = JSON.parse(readFileSync(at(name, 'gate.json'), 'utf8'))
      const { difference, fromUser } = arms[0] ?? {}
      const changes = [difference, fromUser].map((one) => withInterval(one, points))
      const cells = [base, change, Number(isHarmful), code, after.repeats, difference?.probes, ...changes]
      console.log(`| ${cells.join(' | ')} |`)
      if (code !== Number(isHarmful)) process.exitCode = 1
    }
  }
} finally {
  await server.close()
}
