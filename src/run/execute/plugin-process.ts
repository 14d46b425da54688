import { fork } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { BirpcReturn } from 'birpc'
import type { NamedStrategy } from '../../settings/strategy-settings.js'
import { TICK_MS } from '../../strategies/plugins/guard-strategy.js'
import { InputError } from '../../support/errors.js'
import { HAS_GROUPS, killTree, tieToThisProcess } from '../../support/processes.js'
import { packagePath } from '../../support/this-package.js'
import type { CloseFailure, DescribedSettings, OpeningOptions } from '../open-strategies.js'
import {
  connect,
  type MainSide,
  type PluginSetup,
  type PluginSide,
  SECONDS_FOR_OUR_OWN_WORK,
} from './plugin-protocol.js'
import type { SessionJob } from './run-session.js'
import type { RunServices } from './session-work.js'

/** The plugin's process has ended. The message says how, as the end of a sentence about the strategy. */
export class PluginLost extends Error {}

/** The settings of one file's strategies, learnt without running any of its code in this process. */
export async function describePlugin(
  choices: readonly NamedStrategy[],
  options: OpeningOptions,
): Promise<DescribedSettings[]> {
  const plugin = new PluginProcess({ ...options, choices, replaysAtOnce: 1 })
  try {
    return JSON.parse(await plugin.opened)
  } catch (error) {
    if (!(error instanceof PluginLost)) throw error
    throw new InputError(`${choices[0]?.use} could not be loaded: it ${error.message}`)
  } finally {
    await plugin.close()
  }
}

/**
 * One plugin in a process of its own, under a watchdog. A thread would not do: it cannot be ended inside a blocking
 * call, and what it starts cannot be found again.
 */
export class PluginProcess {
  readonly opened: Promise<string>
  /** Why it has ended, or is about to. */
  lost: PluginLost | undefined
  private readonly plugin: BirpcReturn<PluginSide, MainSide>
  private readonly killGroup: () => void
  /** Known one by one, since they may have left its group. */
  private readonly children = new Set<number>()
  private readonly ended: Promise<void>
  private readonly pulseFile = unnamedFile()
  private pulse = { beat: 0, stillMs: 0 }

  constructor(setup: PluginSetup, services?: RunServices) {
    const child = fork(packagePath('dist/plugin-worker.js'), {
      execArgv: [],
      detached: HAS_GROUPS,
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'inherit', 'ipc', this.pulseFile],
    })
    this.killGroup = tieToThisProcess(child)
    this.plugin = connect<PluginSide, MainSide>(
      {
        ask: (spec, role, request) => (services as RunServices).ask(spec, role)(request),
        emit: (record) => void (this.lost || services?.emit(record)),
        child: (pid, isRunning) => void (isRunning ? this.children.add(pid) : this.children.delete(pid)),
        crashed: (message) => this.end(`failed in the background: ${message}`),
      },
      // Where a message cannot be sent, the end of the process says why.
      { post: (message) => child.send(message, () => {}), on: (receive) => child.on('message', receive) },
    )
    const watchdog = setInterval(() => this.checkPulse(), TICK_MS)
    child.on('error', ({ message }) => this.end(`could not be started (${message}).`)).on('exit', this.killGroup)
    this.ended = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        this.end(
          signal
            ? `was ended by ${signal}, as after a crash or when memory runs out.`
            : `ended its process with code ${code}, by process.exit() or an import that never settled.`,
        )
        clearInterval(watchdog)
        closeSync(this.pulseFile)
        for (const pid of this.children) killTree(pid)
        this.plugin.$close(this.lost)
        resolve()
      })
    })
    this.opened = this.plugin.open(setup)
  }

  /** Rejects with `PluginLost` only once the process can write no more. */
  async play(job: SessionJob): Promise<void> {
    await this.opened
    if (!this.lost) await this.plugin.play(job)
    // Its answer can overtake its end, but the rows that came after its crash were dropped.
    if (!this.lost) return
    await this.ended
    throw this.lost
  }

  /** Lets the strategies close, and then ends whatever they have left running. */
  async close(): Promise<CloseFailure[]> {
    const failures = await this.plugin.close().catch(() => [])
    this.end('was closed.')
    await this.ended
    return failures
  }

  end(how: string): void {
    this.lost ??= new PluginLost(how)
    this.killGroup()
  }

  private checkPulse(): void {
    const read = Uint32Array.of(0, SECONDS_FOR_OUR_OWN_WORK)
    readSync(this.pulseFile, read, { position: 0 })
    const [beat = 0, seconds = 0] = read
    this.pulse = { beat, stillMs: beat === this.pulse.beat ? this.pulse.stillMs + TICK_MS : 0 }
    if (this.pulse.stillMs <= seconds * 1000) return
    this.end(
      `ran for ${seconds} s without a pause, as in an endless loop or a blocked call. If it is only slow, raise --timeout.`,
    )
  }
}

/** An open file that goes with its last descriptor. */
function unnamedFile(): number {
  const path = join(tmpdir(), `bothways-${randomUUID()}`)
  const descriptor = openSync(path, 'wx+', 0o600)
  rmSync(path)
  return descriptor
}
