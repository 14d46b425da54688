import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { EXEC } from '../../settings/strategy-settings.js'
import { InputError } from '../../support/errors.js'
import { fieldsOf } from '../../support/fields.js'
import { parseJson } from '../../support/json.js'
import { HAS_GROUPS, tieToThisProcess } from '../../support/processes.js'
import { excerptAround, unicodeEscape } from '../../text/plain-text.js'
import { type Strategy, StrategyFailed } from '../strategy.js'
import type { MessageFunction } from './message-function.js'
import { messageStrategy } from './message-strategy.js'

const PROVIDER_VARIABLE = /^(ANTHROPIC|OPENAI)_|API_?KEY|AUTH_TOKEN/i
/** A shorter value, such as "1", is no key, and other variables may have it by chance. */
const SHORTEST_KEY = 12

/** A program's answers may have gone to the wrong requests. This can be known only once its output has ended. */
export class AnswersShifted extends StrategyFailed {}

interface ProgramOptions {
  /** Where it runs; by default the working folder. */
  folder?: string
  /** The variables that the run's config names as holding keys. */
  keyEnvs?: readonly string[]
}

/** A message function in another process, for `exec:COMMAND`. Nothing is started before the first request. */
export function programStrategy(use: string, { folder, keyEnvs = [] }: ProgramOptions = {}): Strategy {
  const command = use.slice(EXEC.length).trim()
  if (!command) throw new InputError(`"${use}" names no command. Write it as 'exec:python3 mine.py'.`)
  let latest: Program | undefined
  // A replay stays with one life of the program, which may hold state for it. After a crash, the next starts another.
  const programs = new Map<string, Program>()

  const run: MessageFunction = async (messages, { replay, probe, budget, prompt, model }) => {
    let program = programs.get(replay)
    if (!program) {
      if (!latest || latest.fault) latest = new Program(command, folder, environmentWithout(keyEnvs))
      program = latest
      programs.set(replay, program)
    }
    return program.ask({ replay, probe, messages, budget, prompt, model })
  }
  const close = async (): Promise<void> => {
    const all = [...new Set(programs.values())]
    programs.clear()
    latest = undefined
    await Promise.all(all.map((program) => program.close()))
    if (all.some(({ surplus }) => surplus > 0))
      throw new AnswersShifted(`The program gave more answers than it got requests, so none counts. ${ONLY_ANSWERS}.`)
  }
  return { ...messageStrategy(run, { name: use, close }), with: undefined, lastWords: () => latest?.lastWords() ?? '' }
}

/** With no key, the program's calls cannot get round the cache and the cap by mistake. */
function environmentWithout(keyEnvs: readonly string[]): NodeJS.ProcessEnv {
  const all = Object.entries(process.env)
  const isWithheld = (name: string): boolean => PROVIDER_VARIABLE.test(name) || keyEnvs.includes(name)
  const isKey = (name: string): boolean => /API_?KEY|TOKEN/i.test(name) || keyEnvs.includes(name)
  const keys = all.flatMap(([name, value = '']) =>
    isWithheld(name) && isKey(name) && value.length >= SHORTEST_KEY ? value : [],
  )
  const kept = all.filter(([name, value = '']) => !isWithheld(name) && !keys.some((key) => value.includes(key)))
  const direct = [process.env.no_proxy ?? process.env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',')
  // Python would otherwise hold its answers back in a buffer, and both sides would wait.
  return { ...Object.fromEntries(kept), no_proxy: direct, NO_PROXY: direct, PYTHONUNBUFFERED: '1' }
}

const STDERR_KEPT = 1500
/** For the last of its output once it has failed, and for it to end by itself once its input has. */
const GRACE_MS = 1000
/** A line may be longer than its request by this many characters, which is far more than any window holds. */
const LONGEST_GROWTH = 2 ** 24

const ONLY_ANSWERS = 'Only answers, { "messages": [...] }, may go to its standard output, one a line'

/** One life of a program that answers each line of its standard input with a line of JSON. */
class Program {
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

  constructor(command: string, cwd: string | undefined, env: NodeJS.ProcessEnv) {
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
    const line = JSON.stringify(request).replace(/[\u007f-\uffff]/g, unicodeEscape)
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
    const { messages } = fieldsOf(parseJson(line))
    if (!Array.isArray(messages)) return void this.refuse(line, 'is no answer')
    this.surplus++
    if (!this.asker) this.refuse(line, 'answers no request')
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
