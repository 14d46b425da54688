// A thread in which users' code runs. The main thread ends it if that code spins, and at the latest with the run.
import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { parentPort, workerData } from 'node:worker_threads'
import pLimit from 'p-limit'
import { isPluginPath } from '../../settings/strategy-settings.js'
import { failedStrategy, guardStrategy, TICK_MS } from '../../strategies/plugins/guard-strategy.js'
import { closeStrategies, type OpenStrategy, openStrategy, patienceOf } from '../open-strategies.js'
import { Channel, type FromThread, type Question, SHARED, type Task, type ThreadSetup } from './plugin-protocol.js'
import type { SessionJob } from './run-session.js'

const { setup, shared } = workerData as { setup: ThreadSetup; shared: Int32Array }
const post = (message: FromThread): void => parentPort?.postMessage(message)
const channel = new Channel<Question, Task>(post, (task) => counted('tasks', () => perform(task)))
const limits = { limitReplays: pLimit(setup.width), limitPrompts: pLimit(2 * setup.width) }
const underWay = { tasks: 0, questions: 0 }
let opened: Promise<OpenStrategy[]> | undefined

parentPort?.on('message', (message) => channel.receive(message))
setInterval(() => Atomics.add(shared, SHARED.heartbeat, 1), TICK_MS).unref()
// A process outlives the thread that started it, so the main thread has to know which to end.
subscribe('child_process', (message) => {
  const child = (message as { process: ChildProcess }).process
  const tell = (running: boolean): void => void (child.pid && post({ child: child.pid, running }))
  queueMicrotask(() => tell(true))
  child.once('exit', () => tell(false))
})

/** While work waits for nothing from the main thread, an empty event loop shows at once that a promise is stuck. */
async function counted<T>(kind: keyof typeof underWay, work: () => Promise<T>): Promise<T> {
  const count = (change: number): void => {
    underWay[kind] += change
    if (underWay.tasks > 0 && underWay.questions === 0) parentPort?.unref()
    else parentPort?.ref()
  }
  count(1)
  try {
    return await work()
  } finally {
    count(-1)
  }
}

async function perform(task: Task): Promise<unknown> {
  if (task.name === 'close') {
    await closeStrategies((await opened?.catch(() => [])) ?? [], (message) =>
      post({ record: { type: 'warning', message } }),
    )
    // Unlike being ended from outside, this lets out what the code has printed.
    process.exit()
  }
  opened ??= open(task.name === 'play' ? task : undefined)
  if (task.name === 'play') return play(task.job, await opened, task.givenUp)
  return JSON.stringify((await opened).map(({ settings }) => settings))
}

async function open(task?: Extract<Task, { name: 'play' }>): Promise<OpenStrategy[]> {
  const all: OpenStrategy[] = []
  Atomics.store(shared, SHARED.loading, 1)
  for (const [index, choice] of setup.choices.entries()) {
    const settings = task?.job.settings.strategies[index]
    const reason = task?.givenUp.get(index)
    if (settings && reason) {
      all.push({ settings, strategy: failedStrategy(settings.label, reason) })
      continue
    }
    const onBusy = (change: number): void => {
      Atomics.add(shared, SHARED.busy + index, change)
      Atomics.store(shared, SHARED.lastEntered, index)
    }
    // A program cannot hold this thread up, and so is never a suspect.
    const watch = { seconds: patienceOf(setup), onBusy: isPluginPath(choice.use) ? onBusy : undefined }
    watch.onBusy?.(1)
    const one = await openStrategy(choice, setup).finally(() => watch.onBusy?.(-1))
    all.push(one.isForeign ? { ...one, strategy: guardStrategy(one.strategy, watch) } : one)
  }
  Atomics.store(shared, SHARED.loading, 0)
  return all
}

async function play(
  job: SessionJob,
  all: readonly OpenStrategy[],
  givenUp: ReadonlyMap<number, string>,
): Promise<void> {
  const { runSession } = await import('./run-session.js')
  let failure: { error: unknown } | undefined
  await runSession(job, {
    strategies: all.map(({ settings, strategy }, index) => {
      const reason = givenUp.get(index)
      return { settings, strategy: reason ? failedStrategy(settings.label, reason) : strategy }
    }),
    emit: (record) => post({ record }),
    ask: (spec, role) => (request) => counted('questions', () => channel.ask({ spec, role, request })),
    stopped: () => failure !== undefined || Atomics.load(shared, SHARED.stopped) === 1,
    fail(error) {
      failure ??= { error }
    },
    ...limits,
  })
  if (failure) throw failure.error
}
