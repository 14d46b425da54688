import { availableParallelism } from 'node:os'
import { pathToFileURL } from 'node:url'
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads'
import { Tinypool } from 'tinypool'
import type { Session } from '../../sessions/session.js'
import type { RunRecord } from '../../store/records.js'
import { memoize, sum } from '../../support/collections.js'
import { packagePath } from '../../support/this-package.js'
import type { SessionJob } from './run-session.js'
import { type MiningJob, mine } from './worker.js'

/** With less text than this, the work is done before a thread has started. */
const CHARACTERS_WORTH_THREADS = 300_000
const IDLE_MS = 5000

/** Idle workers end by themselves and keep no process alive, so a pool needs no closing. */
const poolOf = memoize((maxThreads: number) => {
  const filename = pathToFileURL(packagePath('dist/worker.js')).href
  return new Tinypool({ filename, execArgv: [], minThreads: 0, maxThreads, idleTimeout: IDLE_MS })
})

/** The worker threads for one set of data. They come into use when `jobs` asks for them, or the data proves large. */
export class Threads {
  readonly count: number
  private characters = 0

  constructor(private readonly jobs?: number) {
    this.count = jobs ?? availableParallelism()
  }

  get inUse(): boolean {
    return this.count > 1 && (this.jobs !== undefined || this.characters >= CHARACTERS_WORTH_THREADS)
  }

  /** Call as each session is read, so that the workers start while the reading goes on. */
  expect({ messages }: Session): void {
    for (const { content, toolCalls = [] } of messages) {
      this.characters += content.length + sum(toolCalls.map(({ result = '' }) => result.length))
    }
    // A worker that cannot start will say so on its first real task.
    if (this.inUse)
      poolOf(this.count)
        .run(undefined, { name: 'start' })
        .catch(() => {})
  }

  mine(job: MiningJob): ReturnType<typeof mine> {
    return this.inUse ? poolOf(this.count).run(job, { name: 'mine' }) : mine(job)
  }

  /** Ends the idle workers, and so frees their heaps. Later work starts new ones. */
  release(): Promise<void> {
    return poolOf(this.count).recycleWorkers()
  }

  /** Hands on the records as they come. The signal ends the work at once, and is no error. */
  async play(job: SessionJob, emit: (record: RunRecord) => void, signal?: AbortSignal): Promise<void> {
    const { port1: port, port2: inbox } = new MessageChannel()
    const receive = (json: string): void => {
      for (const record of JSON.parse(json) as RunRecord[]) emit(record)
    }
    try {
      const failure = await new Promise((resolve, reject) => {
        inbox.on('message', (json: string) => Promise.resolve(json).then(receive).catch(reject))
        poolOf(this.count)
          .run({ job, port }, { name: 'play', transferList: [port], signal })
          .then(resolve, reject)
      })
      for (let left = receiveMessageOnPort(inbox); left; left = receiveMessageOnPort(inbox)) receive(left.message)
      if (failure) throw Object.assign(new Error(), failure)
    } catch (error) {
      if (!signal?.aborted) throw error
    } finally {
      inbox.close()
    }
  }
}
