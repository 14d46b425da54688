import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { HAS_GROUPS, tieToThisProcess } from '../../support/processes.js'
import { excerptAround } from '../../text/plain-text.js'
import { StrategyFailed } from '../strategy.js'

const STDERR_KEPT = 1500
/** For the last of its output once it has failed, and for it to end by itself once its input has. */
const GRACE_MS = 1000
/** A line may be longer than its request by this many characters, which is far more than any window holds. */
const LONGEST_GROWTH = 2 ** 24

export const ONLY_ANSWERS = 'Only answers, { "messages": [...] }, may go to its standard output, one a line'

export interface Launch {
  command: string
  cwd?: string
  env: NodeJS.ProcessEnv
}

/** One life of a program that answers each line of its standard input with a line of JSON. */
export class Program {
  /** Why it answers no more. */
  fault: string | undefined
  /** Answers less requests. Above 0, some answers may have been taken for those of later requests. */
  surplus = 0
  private failure: StrategyFailed | undefined
  private closing: Promise<void> | undefined
  private readonly child: ChildProcessWithoutNullStreams
  private readonly kill: () => void
  private readonly closed: Promise<void>
  /** Answers bear no id, so only one request is out at a time. */
  private readonly inTurn = pLimit(1)
  private asker: { resolve(messages: unknown[]): void; reject(error: Error): void } | undefined
  private longestLine = LONGEST_GROWTH
  private unfinishedLine = ''
  private stderr = ''

  constructor({ command, cwd, env }: Launch) {
    this.child = spawn(command, { shell: true, cwd, env, detached: HAS_GROUPS })
    this.kill = tieToThisProcess(this.child)
    this.closed = new Promise((resolve) => this.child.on('close', () => resolve()))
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

  /** Gives the messages of its answer. */
  ask(request: object): Promise<unknown[]> {
    return this.inTurn(() => {
      if (this.failure) throw this.failure
      if (!this.fault) this.write(request)
      return new Promise<unknown[]>((resolve, reject) => {
        this.asker = { resolve, reject }
      })
    })
  }

  lastWords(): string {
    return this.stderr.trim() && `Its standard error ended:\n${this.stderr.trim()}`
  }

  close(): Promise<void> {
    this.child.stdin.end()
    this.closing ??= this.closedOrLate().then(() => {
      this.kill()
      for (const pipe of [this.child.stdout, this.child.stderr]) pipe.destroy()
    })
    return this.closing
  }

  private write(request: object): void {
    // Plain ASCII reads the same in any locale, and has nothing that some language takes for a line break.
    const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
    const line = JSON.stringify(request).replace(/[\u007f-\uffff]/g, escaped)
    // Another language's JSON may have more spaces.
    this.longestLine = 2 * line.length + LONGEST_GROWTH
    this.surplus--
    this.child.stdin.write(`${line}\n`)
  }

  private read(text: string): void {
    const lines = text.split('\n')
    lines[0] = this.unfinishedLine + lines[0]
    this.unfinishedLine = lines.pop() ?? ''
    for (const line of lines) if (line.trim()) this.take(line)
    if (this.unfinishedLine.length <= this.longestLine) return
    this.refuse(this.unfinishedLine, `passed ${this.longestLine} characters`)
    this.child.stdout.destroy()
  }

  private take(line: string): void {
    const messages = messagesIn(line)
    if (messages) this.surplus++
    if (!messages) this.refuse(line, 'is no answer')
    else if (!this.asker) this.refuse(line, 'answers no request')
    else if (!this.fault) {
      this.asker.resolve(messages)
      this.asker = undefined
    }
  }

  /** After a stray line, nothing tells which request a later line answers. */
  private refuse(line: string, why: string): void {
    void this.fail(
      `wrote a line that ${why}: ${JSON.stringify(excerptAround(line.slice(0, 121), 120))}. ${ONLY_ANSWERS}`,
    )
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
}

function messagesIn(line: string): unknown[] | undefined {
  try {
    const { messages } = JSON.parse(line)
    return Array.isArray(messages) ? messages : undefined
  } catch {
    return undefined
  }
}
