// What the rows are made with: scratch files, command lines, and lines of the table.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Session } from '../../src/sessions/session.js'
import { madeUpSession } from './made-up-sessions.js'
import type { Cost } from './measure-process.js'

export const MAIN = 'dist/cli/main.js'
const scratch = mkdtempSync(join(tmpdir(), 'bothways-benchmark-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))
let files = 0
export const fresh = (): string => join(scratch, String(files++))

// The programs that we are measured beside are compiled too, so that none pays for a TypeScript loader.
const COMPILED = 'node_modules/.cache/benchmark'

export function compileFloors(): void {
  mkdirSync(COMPILED, { recursive: true })
  writeFileSync(join(COMPILED, 'package.json'), '{"type":"module"}')
  execFileSync('tsc', ['-p', 'tsconfig.json', '--noEmit', 'false', '--noCheck', '--rootDir', '.', '--outDir', COMPILED])
}

export const beside = (name: string): string => join(COMPILED, 'scripts/benchmark', `${name}.js`)

export function saved(sessions: readonly Session[]): string {
  const file = `${fresh()}.jsonl`
  writeFileSync(file, sessions.map((session) => JSON.stringify(session)).join('\n'))
  return file
}

export const bench =
  (file: string, ...flags: string[]) =>
  (): string[] => [MAIN, 'bench', file, ...flags, '--out', fresh()]
export const many = (count: number, turns: number, probes: number): string =>
  saved(Array.from({ length: count }, (_, index) => madeUpSession(`s${index}`, turns, probes)))

export function row(work: string, ours: Cost, other: Cost, ratio: string, target: string, met: boolean): void {
  const [a, b] = [ours, other].map(({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`)
  console.log(`| ${work} | ${a} | ${b} | ${ratio} | ${target} | ${met ? 'yes' : '**no**'} |`)
}

export function atMost(work: string, ours: Cost, other: Cost, limit: number): void {
  const ratio = ours.seconds / other.seconds
  row(work, ours, other, `${ratio.toFixed(1)} ×`, `at most ${limit} ×`, ratio <= limit)
}

export function timesFaster(work: string, ours: Cost, other: Cost, least: number): void {
  const gain = other.seconds / ours.seconds
  row(work, ours, other, `${gain.toFixed(1)} × faster`, `at least ${least} ×`, gain >= least)
}
