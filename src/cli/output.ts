import { forTerminal, plainLine } from '../text/plain-text.js'

/** For a text that `toText` laid out. */
export function printReport(text: string): void {
  process.stdout.write(`${forTerminal(text)}\n`)
}

/** Each argument is one line, whatever it holds. */
export function print(...lines: string[]): void {
  printReport(lines.map(plainLine).join('\n'))
}

export function printError(...lines: string[]): void {
  process.stderr.write(`${forTerminal(lines.map(plainLine).join('\n'))}\n`)
}

/** A reader that leaves early, such as `head`, changes neither the run nor its exit code. */
export function outliveClosedPipes(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') throw error
  })
  // There is nowhere left to report this one.
  process.stderr.on('error', () => {})
}

export const EXIT = { done: 0, regression: 1, badInput: 2, incomplete: 3, inconclusive: 4 } as const
