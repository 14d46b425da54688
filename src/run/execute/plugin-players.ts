import type { NamedStrategy } from '../../settings/strategy-settings.js'
import type { CloseFailure } from '../open-strategies.js'
import { PluginLost, PluginProcess } from './plugin-process.js'
import type { PluginSetup } from './plugin-protocol.js'
import type { SessionJob } from './run-session.js'
import type { RunServices } from './session-work.js'

/** A choice with the label that its rows have. */
export interface Labelled {
  label: string
  choice: NamedStrategy
}

interface Lane {
  process?: PluginProcess
  sessions: number
}

/** Plays the strategies of one file or command, in up to `count` processes that nothing else shares. */
export class PluginPlayers {
  private readonly lanes: Lane[]
  private lost: PluginLost | undefined
  /** A sweep's strategies share processes. When one is lost, each half goes on by itself, so that the sound ones finish. */
  private halves: PluginPlayers[] = []

  constructor(
    private readonly strategies: readonly Labelled[],
    private readonly setup: Omit<PluginSetup, 'choices'> & { count: number },
    private readonly services: RunServices,
  ) {
    this.lanes = Array.from({ length: setup.count }, () => ({ sessions: 0 }))
    services.signal?.addEventListener('abort', this.interrupt)
  }

  /** `job` gives the session as the log has it by then. Returns the label and the reason of each strategy that is given up. */
  async play(job: () => SessionJob): Promise<[string, string][]> {
    if (!this.lost && !this.services.stopped()) await this.playInLane(job())
    if (!this.lost || this.services.stopped()) return []
    const [first, second] = this.strategies
    if (first && !second) return [[first.label, `The strategy ${this.lost.message}`]]
    if (this.halves.length === 0) {
      const middle = this.strategies.length >> 1
      const parts = [this.strategies.slice(0, middle), this.strategies.slice(middle)]
      this.halves = parts.map((part) => new PluginPlayers(part, this.setup, this.services))
    }
    const givenUp: [string, string][] = []
    for (const half of this.halves) givenUp.push(...(await half.play(job)))
    return givenUp
  }

  async close(): Promise<CloseFailure[]> {
    // It failed after its last session, so no row tells of it.
    const late = this.lost || this.services.stopped() ? [] : this.lanes.flatMap(({ process }) => process?.lost ?? [])
    const parts = [...this.halves, ...this.lanes.flatMap(({ process }) => process ?? [])]
    const failures = await Promise.all(parts.map((part) => part.close()))
    this.services.signal?.removeEventListener('abort', this.interrupt)
    const label = this.strategies[0]?.label ?? ''
    return [...failures.flat(), ...late.map(({ message }) => ({ label, message: `It ${message}` }))]
  }

  private async playInLane(job: SessionJob): Promise<void> {
    const lane = this.lanes.reduce((least, other) => (other.sessions < least.sessions ? other : least))
    const choices = this.strategies.map(({ choice }) => choice)
    lane.process ??= new PluginProcess({ ...this.setup, choices }, this.services)
    lane.sessions++
    try {
      await lane.process.play({ ...job, only: this.strategies.map(({ label }) => label), skipsJudges: true })
    } catch (error) {
      if (!(error instanceof PluginLost)) throw error
      this.lost ??= error
    } finally {
      lane.sessions--
    }
  }

  private readonly interrupt = (): void => {
    for (const { process } of this.lanes) process?.end('was interrupted.')
  }
}
