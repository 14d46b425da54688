import { maskSecrets } from '../privacy/scan-text.js'
import type { BenchOptions } from '../run/options.js'
import { isBadPath } from '../support/files.js'
import { shellWord } from '../text/shell-word.js'
import { EXIT, printError } from './output.js'

type Hooks = Pick<BenchOptions, 'signal' | 'onProgress' | 'onWarning' | 'out'>

/** The log is whole at every moment, so work that is slow to stop can be cut off. */
const GRACE_MS = 1500
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

export function warn(message: string): void {
  printError(`Warning: ${maskSecrets(message)}`)
}

export function howToResume(out: string): string {
  return `To go on, give the same command with: --resume --out ${shellWord(out)}`
}

/** Runs long work with a progress bar on a terminal, warnings on standard error, and Ctrl-C as a resumable stop. */
export async function withTerminal<O extends Hooks, T>(work: (options: O) => Promise<T>, options: O): Promise<T> {
  const progress = process.stderr.isTTY ? await import('cli-progress') : undefined
  const bar =
    progress &&
    new progress.SingleBar({
      format: '{bar} {percentage}%  {duration_formatted}',
      clearOnComplete: true,
      linewrap: true,
    })
  const interruption = new AbortController()
  const leave = (): void => {
    printError('', `Interrupted. ${howToResume(options.out ?? 'ITS-FOLDER')}`)
    process.exit(EXIT.incomplete)
  }
  const interrupt = (): void => {
    if (interruption.signal.aborted) leave()
    interruption.abort()
    setTimeout(leave, GRACE_MS).unref()
  }
  for (const signal of SIGNALS) process.on(signal, interrupt)
  let shown = false
  const hideBar = (): void => {
    if (shown) bar?.stop()
    shown = false
  }
  try {
    return await work({
      ...options,
      signal: interruption.signal,
      onProgress(done: number, total: number) {
        if (!bar) return
        if (!shown || total !== bar.getTotal()) bar.start(total, done)
        shown = true
        bar.update(done)
      },
      onWarning(message: string) {
        hideBar()
        warn(message)
      },
    })
  } catch (error) {
    if (error instanceof Error && error.name === 'WriteFailed' && !isBadPath(error as NodeJS.ErrnoException)) {
      error.message += `. The run has stopped: make room for it. ${howToResume(options.out ?? 'ITS-FOLDER')}`
    }
    throw error
  } finally {
    hideBar()
    for (const signal of SIGNALS) process.off(signal, interrupt)
  }
}

/** A command line that can be pasted, whatever its words hold. */
export function commandLine(...words: string[]): string {
  const program = process.env.npm_package_name === 'bothways' ? 'pnpm bothways' : 'bothways'
  return [program, ...words.map(shellWord)].join(' ')
}
