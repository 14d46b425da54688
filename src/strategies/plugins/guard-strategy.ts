import { setImmediate } from 'node:timers/promises'
import { excerptAround } from '../../text/plain-text.js'
import { type Context, type Memory, type Omission, type Setting, type Strategy, StrategyFailed } from '../strategy.js'

/** One listener serves all guards, since Node warns of more than ten. */
const atLoopEnd = new Set<() => void>()
function tellAll(): void {
  for (const tell of atLoopEnd) tell()
}

export const TICK_MS = 250
const LONGEST_DETAIL = 2000

export interface Watch {
  /** How long the strategy may take over one step, its waits for the summarizer aside. */
  seconds: number
  /** Told each time that the strategy's code is entered, with 1, and has given its answer, with -1. */
  onBusy?(change: 1 | -1): void
}

/** Wraps a strategy that we did not write, so that a promise of its that never settles becomes an error of its own. */
export function guardStrategy(strategy: Strategy, watch: Watch): Strategy {
  const guard = new Guard(strategy, watch)
  return {
    ...strategy,
    name: strategy.name,
    ignoresWindow: strategy.ignoresWindow,
    parameters: strategy.parameters,
    start: (setting) => guard.start(setting),
    close: () => guard.close(),
  }
}

/** Stands for a strategy that has been given up, and fails each replay with the reason. */
export function failedStrategy(name: string, reason: string): Strategy {
  return {
    name,
    start() {
      throw new StrategyFailed(reason)
    },
  }
}

/** A detail is stored with every probe that it explains. */
function shortened(omission: Omission): Omission {
  const { detail } = omission
  return detail?.length > LONGEST_DETAIL ? { ...omission, detail: excerptAround(detail, LONGEST_DETAIL) } : omission
}

class Guard {
  private readonly waiting = new Set<(error: Error) => void>()
  private modelCalls = 0
  private silentMs = 0
  private timer: NodeJS.Timeout | undefined
  /** After one wait in vain it is asked no more, or each session would cost the same wait. */
  private failure: StrategyFailed | undefined

  constructor(
    private readonly strategy: Strategy,
    private readonly watch: Watch,
  ) {}

  start(setting: Setting): Memory {
    const summarize: Setting['summarize'] = (request) => {
      this.modelCalls++
      return setting.summarize(request).finally(() => this.modelCalls--)
    }
    const memory = this.run(() => this.strategy.start({ ...setting, summarize }))
    return {
      ignoresQuery: memory?.ignoresQuery,
      hasNoEffects: memory?.hasNoEffects,
      observe: (turn) => this.wait(() => memory.observe(turn)),
      assemble: async (...asked) => this.guarded(await this.wait(() => memory.assemble(...asked))),
      close: async () => {
        // A rejection that nobody handles is reported only now, and has to come before the replay is logged as good.
        await setImmediate()
        await this.release(() => memory?.close?.())
      },
    }
  }

  async close(): Promise<void> {
    try {
      await this.release(() => this.strategy.close?.())
    } finally {
      clearInterval(this.timer)
      atLoopEnd.delete(this.onNothingLeft)
      if (atLoopEnd.size === 0) process.off('beforeExit', tellAll)
    }
  }

  private guarded(context: Context): Context {
    if (!context?.omissions) return context
    // Named one by one, since a spread leaves out the getters of a class.
    const { blocks, refused, summary } = context
    const omissions = (): Omission[] => this.run(() => Array.from(context.omissions?.() ?? [], shortened))
    return { ...context, blocks, refused, summary, omissions }
  }

  /** Even a strategy that has been given up gets to close, but a failure to do so is then no news. */
  private async release(close: () => void | Promise<void>): Promise<void> {
    const closing = this.watched(close)
    await (this.failure ? closing.catch(() => {}) : closing)
  }

  private run<T>(step: () => T): T {
    if (this.failure) throw this.failure
    this.watch.onBusy?.(1)
    try {
      return step()
    } finally {
      this.watch.onBusy?.(-1)
    }
  }

  private wait<T>(step: () => T | Promise<T>): Promise<T> {
    return this.failure ? Promise.reject(this.failure) : this.watched(step)
  }

  private async watched<T>(step: () => T | Promise<T>): Promise<T> {
    if (!this.timer) {
      this.timer = setInterval(() => this.tick(), TICK_MS).unref()
      if (atLoopEnd.size === 0) process.on('beforeExit', tellAll)
      atLoopEnd.add(this.onNothingLeft)
    }
    let abandon = (_error: Error): void => {}
    this.watch.onBusy?.(1)
    try {
      return await new Promise<T>((resolve, reject) => {
        abandon = reject
        this.waiting.add(reject)
        Promise.resolve(step()).then(resolve, reject)
      })
    } finally {
      this.waiting.delete(abandon)
      this.silentMs = 0
      this.watch.onBusy?.(-1)
    }
  }

  /** Ticks are counted and no clock is read, so that a machine's sleep is not taken for the strategy's silence. */
  private tick(): void {
    if (this.waiting.size === 0 || this.modelCalls > 0) return
    this.silentMs += TICK_MS
    const { seconds } = this.watch
    if (this.silentMs <= seconds * 1000) return
    this.giveUp(
      `The strategy gave no answer for ${seconds} s: its promise never settled. If it is only slow, raise --timeout.`,
    )
  }

  private readonly onNothingLeft = (): void => {
    if (this.waiting.size === 0) return
    this.giveUp("The strategy's promise never settled.")
    // Gives the event loop something to do, so that it goes on.
    void setImmediate()
  }

  private giveUp(reason: string): void {
    this.failure ??= new StrategyFailed([reason, this.strategy.lastWords?.()].filter(Boolean).join(' '))
    for (const reject of this.waiting) reject(this.failure)
  }
}
