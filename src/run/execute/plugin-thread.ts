import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { Worker } from 'node:worker_threads'
import { isPluginPath } from '../../settings/strategy-settings.js'
import { TICK_MS } from '../../strategies/plugins/guard-strategy.js'
import { messageOf } from '../../support/errors.js'
import { killProcess } from '../../support/kill-process.js'
import { packagePath } from '../../support/this-package.js'
import { PATIENCE_SECONDS, patienceOf } from '../open-strategies.js'
import type { Caller } from './contexts.js'
import { Channel, type FromThread, type Question, SHARED, type Task, type ThreadSetup } from './plugin-protocol.js'

/** With no step of a plugin under way, what holds the thread is most likely our own work on a large session. */
const SECONDS_FOR_OUR_OWN_WORK = 300
/** A thread inside a blocking system call cannot be ended, and the run must not wait for it. */
const LONGEST_ENDING_MS = 2000

/** The thread has ended. The message says how, as the end of a sentence about a strategy. */
export class ThreadLost extends Error {
  constructor(
    message: string,
    /** The strategies that may have caused it, by their places in the list. */
    readonly suspects: readonly number[],
  ) {
    super(message)
  }
}

/** A worker thread for users' code, under a watchdog. Nothing that the code starts outlives it. */
export class PluginThread {
  lost: ThreadLost | undefined
  private readonly worker: Worker
  private readonly channel: Channel<Task, Question>
  private readonly shared: Int32Array
  private readonly children = new Set<number>()
  private readonly watchdog = setInterval(() => this.checkHeartbeat(), TICK_MS)
  private readonly exited: Promise<unknown>
  private ending: Promise<void> | undefined
  private pulse = { beat: 0, stillMs: 0 }

  constructor(
    private readonly setup: ThreadSetup,
    private readonly host?: Caller,
  ) {
    this.shared = new Int32Array(new SharedArrayBuffer(4 * (SHARED.busy + setup.choices.length)))
    this.worker = new Worker(packagePath('dist/plugin-worker.js'), {
      execArgv: [],
      workerData: { setup, shared: this.shared },
    })
    this.channel = new Channel(
      (message) => {
        Atomics.store(this.shared, SHARED.stopped, Number(host?.stopped() ?? false))
        this.worker.postMessage(message)
      },
      async ({ spec, role, request }) => host?.ask(spec, role)(request),
    )
    this.exited = new Promise((resolve) => this.worker.once('exit', resolve))
    this.worker
      .on('message', (message: FromThread) => this.receive(message))
      .on('error', (error: Error) => this.end(`failed in the background: ${messageOf(error)}`, error?.stack))
      .on('exit', (code) =>
        this.end(`ended its thread with code ${code}, by process.exit() or an import that never settled.`),
      )
    process.on('exit', this.killChildren)
  }

  perform<T>(task: Task): Promise<T> {
    return this.lost ? Promise.reject(this.lost) : this.channel.ask(task)
  }

  /** Lets the strategies close, and then ends whatever they have left running. */
  async close(): Promise<void> {
    await this.perform({ name: 'close' }).catch(() => {})
    await this.end('was closed.')
  }

  /** The tasks under way reject once the thread can write no more. */
  end(how: string, stack = ''): Promise<void> {
    this.ending ??= this.terminate(new ThreadLost(how, this.suspects(stack)))
    return this.ending
  }

  private async terminate(lost: ThreadLost): Promise<void> {
    void this.worker.terminate()
    await Promise.race([this.exited, sleep(LONGEST_ENDING_MS, undefined, { ref: false })])
    this.worker.unref()
    clearInterval(this.watchdog)
    this.killChildren()
    process.off('exit', this.killChildren)
    this.lost = lost
    this.channel.abandon(lost)
  }

  private receive(message: FromThread): void {
    if ('record' in message) this.host?.emit(message.record)
    else if (!('child' in message)) this.channel.receive(message)
    else if (message.running) this.children.add(message.child)
    else this.children.delete(message.child)
  }

  private readonly killChildren = (): void => {
    for (const pid of this.children) killProcess(pid)
    this.children.clear()
  }

  private checkHeartbeat(): void {
    const beat = Atomics.load(this.shared, SHARED.heartbeat)
    this.pulse = { beat, stillMs: beat === this.pulse.beat ? this.pulse.stillMs + TICK_MS : 0 }
    const leastWhenBusy = Atomics.load(this.shared, SHARED.loading) ? PATIENCE_SECONDS : 0
    const seconds = Math.max(patienceOf(this.setup), this.busy().length > 0 ? leastWhenBusy : SECONDS_FOR_OUR_OWN_WORK)
    if (this.pulse.stillMs <= seconds * 1000) return
    void this.end(`ran for ${seconds} s without a pause, as in an endless loop. If it is only slow, raise --timeout.`)
  }

  private busy(): number[] {
    return [...this.setup.choices.keys()].filter((index) => Atomics.load(this.shared, SHARED.busy + index) > 0)
  }

  /** Those whose file is in the stack; else those with a step under way; else the one that last had one. */
  private suspects(stack: string): number[] {
    const plugins = [...this.setup.choices.entries()].filter(([, { use }]) => isPluginPath(use))
    const named = plugins.filter(([, { use }]) =>
      [resolve(use), pathToFileURL(use).href].some((file) => stack.includes(file)),
    )
    const last = plugins.filter(([index]) => index === Atomics.load(this.shared, SHARED.lastEntered))
    const lists = [named.map(([index]) => index), this.busy(), last.map(([index]) => index)]
    return lists.find(({ length }) => length > 0) ?? []
  }
}
