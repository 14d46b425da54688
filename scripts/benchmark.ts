// Prints each speed ratio of docs/performance.md. Usage: pnpm benchmark [LOCOMO_FILE]
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { readSessions } from '../src/sessions/read/read-sessions.js'
import type { Session } from '../src/sessions/session.js'
import { startServer } from '../test/loopback-server.js'
import { madeUpSession } from './benchmark/made-up-sessions.js'
import { type Cost, measureProcess } from './benchmark/measure-process.js'

const MAIN = 'dist/cli/main.js'
const CALLS = 5000
const scratch = mkdtempSync(join(tmpdir(), 'bothways-benchmark-'))
let files = 0
const fresh = (): string => join(scratch, String(files++))

// The programs that we are measured beside are compiled too, so that none pays for a TypeScript loader.
const COMPILED = 'node_modules/.cache/benchmark'
mkdirSync(COMPILED, { recursive: true })
writeFileSync(join(COMPILED, 'package.json'), '{"type":"module"}')
execFileSync('tsc', ['-p', 'tsconfig.json', '--noEmit', 'false', '--noCheck', '--rootDir', '.', '--outDir', COMPILED])
const beside = (name: string): string => join(COMPILED, 'scripts/benchmark', `${name}.js`)

function saved(sessions: readonly Session[]): string {
  const file = `${fresh()}.jsonl`
  writeFileSync(file, sessions.map((session) => JSON.stringify(session)).join('\n'))
  return file
}

const bench =
  (file: string, ...flags: string[]) =>
  (): string[] => [MAIN, 'bench', file, ...flags, '--out', fresh()]
const many = (count: number, turns: number, probes: number): string =>
  saved(Array.from({ length: count }, (_, index) => madeUpSession(`s${index}`, turns, probes)))

function row(work: string, ours: Cost, other: Cost, ratio: string, target: string, met: boolean): void {
  const [a, b] = [ours, other].map(({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`)
  console.log(`| ${work} | ${a} | ${b} | ${ratio} | ${target} | ${met ? 'yes' : '**no**'} |`)
}

function atMost(work: string, ours: Cost, other: Cost, limit: number): void {
  const ratio = ours.seconds / other.seconds
  row(work, ours, other, `${ratio.toFixed(1)} ×`, `at most ${limit} ×`, ratio <= limit)
}

async function onLocomo(file: string): Promise<void> {
  const three = ['--strategies', 'compact,thrift,naive']
  const floor = await measureProcess(() => [beside('parse-and-count'), file], 5)
  atMost(
    'LoCoMo, three strategies, beside parsing and counting',
    await measureProcess(bench(file, ...three), 5),
    floor,
    5,
  )

  const sessions: Session[] = []
  for await (const { session } of readSessions([file])) sessions.push(session)
  const second = saved(sessions.slice(1, 2))
  const [ours, plain] = [
    await measureProcess(bench(second, ...three), 5),
    await measureProcess(() => [beside('plain-core'), second], 1),
  ]
  const gain = plain.seconds / ours.seconds
  row(
    'Its second conversation, beside plain calls to the core',
    ours,
    plain,
    `${gain.toFixed(0)} × faster`,
    'at least 50 ×',
    gain >= 50,
  )
}

async function onReaderCalls(): Promise<void> {
  const server = await startServer({ record: false })
  const file = many(20, 40, CALLS / 20)
  const flags = [
    '--strategies',
    'tail',
    '--window',
    '2700',
    '--reader',
    'openai:m',
    '--concurrency',
    '16',
    '--cache-dir',
  ]
  let cache = ''
  const uncached = (): string[] => {
    cache = fresh()
    return bench(file, ...flags, cache)()
  }
  const bare = await measureProcess(() => [beside('bare-calls'), String(CALLS)], 2, server.env)
  const sent = await measureProcess(uncached, 2, server.env)
  const cached = await measureProcess(bench(file, ...flags, cache), 2, server.env)
  await server.close()
  const ratio = sent.seconds / bare.seconds
  row(
    '5,000 reader calls, beside a bare loop',
    sent,
    bare,
    `${ratio.toFixed(1)} ×`,
    'at most 2 ×, under 400 MB',
    ratio <= 2 && sent.megabytes < 400,
  )
  atMost('The same from the cache', cached, bare, 1)
}

async function onScale(): Promise<void> {
  const [one, ten] = [
    await measureProcess(bench(many(10, 100, 30)), 2),
    await measureProcess(bench(many(100, 100, 30)), 1),
  ]
  const [time, memory] = [ten.seconds / one.seconds, ten.megabytes / one.megabytes]
  const ratios = `${time.toFixed(1)} ×, memory ${memory.toFixed(2)} ×`
  row('100 sessions, beside 10', ten, one, ratios, 'at most 11 ×, memory 1.5 ×', time <= 11 && memory <= 1.5)

  const [short, long] = [many(1, 300, 30), many(1, 3000, 30)]
  const limits = {
    compact: 15,
    naive: 15,
    tail: 15,
    mask: 15,
    'compact-rolling': 15,
    thrift: 30,
    ranked: 30,
    hybrid: 30,
    full: 30,
  }
  for (const [strategy, limit] of Object.entries(limits)) {
    const cost = (file: string): Promise<Cost> => measureProcess(bench(file, '--strategies', strategy), 2)
    atMost(`3,000 turns of \`${strategy}\`, beside 300`, await cost(long), await cost(short), limit)
  }
}

try {
  console.log(`${cpus().length} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}\n`)
  console.log('| Work | bothways | Beside | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |')
  const [locomo] = process.argv.slice(2)
  if (locomo) await onLocomo(locomo)
  await onReaderCalls()
  await onScale()
  atMost(
    '`--help`, beside an empty process',
    await measureProcess(() => [MAIN, '--help'], 10),
    await measureProcess(() => ['-e', '0'], 10),
    3,
  )
  if (!locomo) console.log('\nThe two LoCoMo rows were not measured: give the path of a LoCoMo file.')
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
