import type { RunRecord } from '../../store/records.js'
import { InputError } from '../../support/errors.js'
import type { DescribedSettings } from '../open-strategies.js'
import type { Caller } from './contexts.js'
import type { ThreadSetup } from './plugin-protocol.js'
import { PluginThread, ThreadLost } from './plugin-thread.js'
import type { SessionJob } from './run-session.js'

/** The strategies' settings, learnt without running any of their code in this thread. */
export async function describeInThread(setup: Omit<ThreadSetup, 'width'>): Promise<DescribedSettings[]> {
  const thread = new PluginThread({ ...setup, width: 1 })
  try {
    return JSON.parse(await thread.perform({ name: 'describe' }))
  } catch (error) {
    const suspect = error instanceof ThreadLost && setup.choices[error.suspects[0] ?? -1]
    throw suspect ? new InputError(`${suspect.use} could not be loaded: it ${error.message}`) : error
  } finally {
    await thread.close()
  }
}

interface Lane {
  thread?: PluginThread
  sessions: number
}

/**
 * Plays sessions in threads that users' code may take down. The strategy that did is given up, and its sessions go on
 * in a new thread from what the log has, as after a resume.
 */
export class PluginThreads {
  private readonly lanes: Lane[]
  private readonly givenUp = new Map<number, string>()
  private readonly judged = new WeakSet<ThreadLost>()
  /** Several strategies were at work when a thread was lost. With one replay at a time, the next loss will tell which. */
  private oneAtATime = false

  constructor(
    private readonly setup: ThreadSetup,
    count: number,
    private readonly host: Caller,
    private readonly logged: (session: string) => readonly RunRecord[],
  ) {
    this.lanes = Array.from({ length: count }, () => ({ sessions: 0 }))
    host.signal?.addEventListener('abort', this.interrupt)
  }

  async play(session: string, job: SessionJob): Promise<void> {
    const lane = this.lanes.reduce((least, other) => (other.sessions < least.sessions ? other : least))
    lane.sessions++
    for (let earlier = job.earlier; !this.host.stopped(); earlier = this.logged(session)) {
      try {
        await this.threadOf(lane).perform({ name: 'play', job: { ...job, earlier }, givenUp: this.givenUp })
        break
      } catch (error) {
        if (!(error instanceof ThreadLost)) throw error
        if (!this.host.signal?.aborted) this.judge(error)
      }
    }
    lane.sessions--
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.map(({ thread }) => thread?.close()))
    this.host.signal?.removeEventListener('abort', this.interrupt)
  }

  private readonly interrupt = (): void => {
    for (const { thread } of this.lanes) void thread?.end('was interrupted.')
  }

  private threadOf(lane: Lane): PluginThread {
    if (lane.thread?.lost) this.judge(lane.thread.lost)
    if (!lane.thread || lane.thread.lost) {
      lane.thread = new PluginThread({ ...this.setup, width: this.oneAtATime ? 1 : this.setup.width }, this.host)
    }
    return lane.thread
  }

  private judge(lost: ThreadLost): void {
    if (this.judged.has(lost)) return
    this.judged.add(lost)
    if (lost.suspects.length === 0) throw new Error(`A worker thread ${lost.message}`)
    this.oneAtATime = lost.suspects.length > 1 && !this.oneAtATime
    if (!this.oneAtATime) for (const index of lost.suspects) this.givenUp.set(index, `The strategy ${lost.message}`)
  }
}
