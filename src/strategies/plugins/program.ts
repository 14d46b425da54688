import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { killProcess } from '../../support/kill-process.js'
import { excerptAround } from '../../text/plain-text.js'
import { StrategyFailed } from '../strategy.js'

const STDERR_KEPT = 1500
/** For the last of its output once it has failed, and for it to end by itself once its input has. */
const GRACE_MS = 1000

export interface Launch {
  command: string
  cwd?: string
  env: NodeJS.ProcessEnv
}

/** One life of a program that answers each line of its standard input with a line of JSON. */
export class Program {
  /** Why it answers no more. */
  fault: string | undefined
  private failure: StrategyFailed | undefined
  private closing: Promise<void> | undefined
  private readonly child: ChildProcessWithoutNullStreams
  private readonly closed: Promise<void>
  /** Answers bear no id, so only one request is out at a time. */
  private readonly inTurn = pLimit(1)
  private asker: { resolve(answer: unknown): void; reject(error: Error): void } | undefined
  private unfinishedLine = ''
  private stderr = ''

  constructor({ command, cwd, env }: Launch) {
    // In a group of its own, so that what the shell starts can be ended with it.
    this.child = spawn(command, { shell: true, cwd, env, detached: process.platform !== 'win32' })
    this.closed = new Promise((resolve) => this.child.on('close', () => resolve()))
    process.on('exit', this.kill)
    this.child.on('error', ({ message }) => this.fail(`could not be started (${message})`))
    this.child.on('exit', async (code, signal) => {
      await this.closedOrLate()
      await this.fail(`ended with ${signal ?? `exit code ${code}`} before its work was done`)
    })
    // Its exit says more than the broken pipe.
    this.child.stdin.on('error', () => {})
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => this.read(text))
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT)
    })
  }

  ask(request: object): Promise<unknown> {
    return this.inTurn(() => {
      if (this.failure) throw this.failure
      // Plain ASCII reads the same in any locale, and has nothing that some language takes for a line break.
      const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
      this.child.stdin.write(`${JSON.stringify(request).replace(/[\u007f-\uffff]/g, escaped)}\n`)
      return new Promise((resolve, reject) => {
        this.asker = { resolve, reject }
      })
    })
  }

  lastWords(): string {
    return this.stderr.trim() && `Its standard error ended:\n${this.stderr.trim()}`
  }

  close(): Promise<void> {
    this.child.stdin.end()
    this.closing ??= this.closedOrLate().then(() => this.kill())
    return this.closing
  }

  private read(text: string): void {
    const lines = text.split('\n')
    lines[0] = this.unfinishedLine + lines[0]
    this.unfinishedLine = lines.pop() ?? ''
    for (const line of lines) {
      const fault = line.trim() && !this.fault && this.take(line)
      if (!fault) continue
      const shown = JSON.stringify(excerptAround(line, 120))
      void this.fail(`wrote a line that ${fault}: ${shown}. Only answers may go to its standard output, one a line`)
    }
  }

  /** Gives what is wrong with the line, if anything. */
  private take(line: string): string | undefined {
    if (!this.asker) return 'answers no request'
    try {
      this.asker.resolve(JSON.parse(line))
      this.asker = undefined
      return undefined
    } catch {
      return 'is not JSON'
    }
  }

  /** The first fault stands, and is told once the program has ended and all its standard error is in. */
  private async fail(fault: string): Promise<void> {
    if (this.fault) return
    this.fault = fault
    await this.close()
    this.failure = new StrategyFailed(`The program ${fault}. ${this.lastWords()}`.trim())
    this.asker?.reject(this.failure)
  }

  private closedOrLate(): Promise<void> {
    return Promise.race([this.closed, sleep(GRACE_MS, undefined, { ref: false })])
  }

  private readonly kill = (): void => {
    process.off('exit', this.kill)
    if (this.child.pid !== undefined) killProcess(this.child.pid)
    for (const pipe of [this.child.stdout, this.child.stderr]) pipe.destroy()
  }
}
