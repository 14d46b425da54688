import { createInterface } from 'node:readline/promises'
import { SingleBar } from 'cli-progress'
import type { BenchOptions } from '../run/options.js'
import { plainText } from '../text/plain-text.js'
import { EXIT } from './exit-codes.js'

type Hooks = Required<Pick<BenchOptions, 'signal' | 'onProgress' | 'onWarning' | 'confirmSecrets'>>

export function print(text: string): void {
  process.stdout.write(`${plainText(text)}\n`)
}

export function warn(message: string): void {
  process.stderr.write(`Warning: ${plainText(message)}\n`)
}

/** Runs long work with a progress bar on a terminal, warnings on standard error, and Ctrl-C as a resumable stop. */
export async function withTerminal<T>(work: (hooks: Hooks) => Promise<T>): Promise<T> {
  const bar = new SingleBar({
    format: '{bar} {percentage}%  {duration_formatted}',
    clearOnComplete: true,
    linewrap: true,
  })
  const interruption = new AbortController()
  const interrupt = (): void => {
    if (interruption.signal.aborted) process.exit(EXIT.incomplete)
    interruption.abort()
  }
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt)
  let shown = false
  const hideBar = (): void => {
    if (shown) bar.stop()
    shown = false
  }
  try {
    return await work({
      signal: interruption.signal,
      onProgress(done, total) {
        if (!process.stderr.isTTY) return
        if (!shown || total !== bar.getTotal()) bar.start(total, done)
        shown = true
        bar.update(done)
      },
      onWarning(message) {
        hideBar()
        warn(message)
      },
      async confirmSecrets() {
        // With nobody to ask, the warning has to do.
        if (!process.stdin.isTTY || !process.stderr.isTTY) return true
        const lines = createInterface({ input: process.stdin, output: process.stderr })
        const answer = await lines.question('Send it anyway? [y/N] ').catch(() => '')
        lines.close()
        return /^y/i.test(answer)
      },
    })
  } finally {
    hideBar()
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
  }
}

/** A command line that can be pasted, whatever its words hold. */
export function commandLine(...words: string[]): string {
  const program = process.env.npm_package_name === 'bothways' ? 'pnpm bothways' : 'bothways'
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
  return [program, ...quoted].join(' ')
}
