import { spawn } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'csv-parse/sync'
import { onTestFinished } from 'vitest'

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url))
const KEYLESS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(ANTHROPIC|OPENAI|GITHUB)_/.test(name)),
)

/** A folder that goes when the test ends. Values that are not strings are written as JSON. */
export function scratch(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'bothways-test-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  return dir
}

/** Starts the command in one process of its own, so that a signal reaches it. */
export function startCli(args, { cwd, env = KEYLESS }) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text
    })
  }
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })))
  return { child, done }
}

export function runCli(args, options) {
  return startCli(args, options).done
}

export function readCsv(...path) {
  return parse(readFileSync(join(...path)), { columns: true })
}
