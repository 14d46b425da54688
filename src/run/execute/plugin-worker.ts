// The process in which one plugin runs. The main thread ends it if that code gets stuck, and at the latest with the run.
import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { writeSync } from 'node:fs'
import pLimit from 'p-limit'
import { RunStopped } from '../../models/model.js'
import { guardStrategy, TICK_MS } from '../../strategies/plugins/guard-strategy.js'
import { messageOf } from '../../support/errors.js'
import {
  type CloseFailure,
  closeStrategies,
  type OpenStrategy,
  openStrategy,
  PATIENCE_SECONDS,
  patienceOf,
} from '../open-strategies.js'
import {
  connect,
  type MainSide,
  type PluginSetup,
  type PluginSide,
  PULSE_FILE,
  SECONDS_FOR_OUR_OWN_WORK,
} from './plugin-protocol.js'
import type { SessionJob } from './run-session.js'
import type { Host } from './session-work.js'

const strategies: OpenStrategy[] = []
const [limitReplays, limitPrompts] = [pLimit(1), pLimit(1)]
const underWay = { tasks: 0, questions: 0, steps: 0 }
let secondsForStep = PATIENCE_SECONDS
let beats = 0
let isStopped = false

const main = connect<MainSide, PluginSide>(
  {
    open: (setup) => counted('tasks', () => open(setup)),
    play: (job) => counted('tasks', () => play(job)),
    close: () => counted('tasks', close),
  },
  {
    post: (message) => process.send?.(message, () => {}),
    on: (receive) => process.on('message', receive),
  },
)

setInterval(beat, TICK_MS).unref()
process.on('uncaughtException', (error) => main.crashed.asEvent(messageOf(error)))
subscribe('child_process', (message) => {
  const child = (message as { process: ChildProcess }).process
  const tell = (isRunning: boolean): void => void (child.pid && main.child.asEvent(child.pid, isRunning))
  child.once('spawn', () => tell(true)).once('exit', () => tell(false))
})

function beat(): void {
  const pulse = Uint32Array.of(++beats, underWay.steps > 0 ? Math.ceil(secondsForStep) : SECONDS_FOR_OUR_OWN_WORK)
  writeSync(PULSE_FILE, pulse, 0, pulse.byteLength, 0)
}

function onBusy(change: number): void {
  underWay.steps += change
  beat()
}

/** While work waits for nothing from the main thread, an empty event loop shows at once that a promise is stuck. */
async function counted<T>(kind: 'tasks' | 'questions', work: () => Promise<T>): Promise<T> {
  const count = (change: number): void => {
    underWay[kind] += change
    if (underWay.tasks > 0 && underWay.questions === 0) process.channel?.unref()
    else process.channel?.ref()
  }
  count(1)
  try {
    return await work()
  } finally {
    count(-1)
  }
}

async function open(setup: PluginSetup): Promise<string> {
  const seconds = patienceOf(setup)
  limitReplays.concurrency = setup.replaysAtOnce
  limitPrompts.concurrency = 2 * setup.replaysAtOnce
  // A framework may take longer to load than a short --timeout allows for a step.
  secondsForStep = Math.max(seconds, PATIENCE_SECONDS)
  onBusy(1)
  for (const choice of setup.choices) {
    const opened = await openStrategy(choice, setup)
    strategies.push({ ...opened, strategy: guardStrategy(opened.strategy, { seconds, onBusy }) })
  }
  secondsForStep = seconds
  onBusy(-1)
  return JSON.stringify(strategies.map(({ settings }) => settings))
}

async function play(job: SessionJob): Promise<void> {
  const { runSession } = await import('./run-session.js')
  const failures: unknown[] = []
  const stopped = (): boolean => isStopped || failures.length > 0
  const fail = (error: unknown): void => void failures.push(error)
  await runSession(job, { strategies, emit: main.emit.asEvent, ask, stopped, fail, limitReplays, limitPrompts })
  if (failures.length > 0) throw failures[0]
}

function ask(...model: Parameters<Host['ask']>): ReturnType<Host['ask']> {
  return (request) =>
    counted('questions', () => main.ask(...model, request)).catch((error: unknown) => {
      isStopped ||= error instanceof RunStopped
      throw error
    })
}

async function close(): Promise<CloseFailure[]> {
  const failures = await closeStrategies(strategies)
  // What the plugin has printed gets out before its process is killed.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))))
  return failures
}
