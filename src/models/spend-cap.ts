import { RunStopped } from './model.js'

export interface Reservation {
  /** Raises it to this much, if there is room at once. */
  raiseTo(usd: number): boolean
  release(): void
}

/** Holds each call's worst case against the cap until its real cost is known. */
export class SpendCap {
  readonly #reserved = new Set<{ usd: number }>()
  #waiting: (() => void)[] = []

  constructor(
    private readonly cap = Number.POSITIVE_INFINITY,
    private spent = 0,
  ) {}

  get isSet(): boolean {
    return Number.isFinite(this.cap)
  }

  /** Dollars that are neither spent nor reserved. */
  get room(): number {
    let room = this.cap - this.spent
    for (const { usd } of this.#reserved) room -= usd
    return room
  }

  charge(usd: number): void {
    this.spent += usd
  }

  /** Waits while only other reservations are in the way. The worst case may grow meanwhile. */
  async reserve(worstCase: () => number): Promise<Reservation> {
    let usd = worstCase()
    for (; usd > this.room; usd = worstCase()) {
      if (this.#reserved.size === 0 || this.spent + usd > this.cap) throw this.reached(usd)
      await new Promise<void>((resolve) => this.#waiting.push(resolve))
    }
    const reservation = { usd }
    this.#reserved.add(reservation)
    return {
      raiseTo: (more) => {
        if (more <= reservation.usd) return true
        if (more - reservation.usd > this.room) return false
        reservation.usd = more
        return true
      },
      release: () => {
        this.#reserved.delete(reservation)
        for (const wake of this.#waiting.splice(0)) wake()
      },
    }
  }

  reached(usd: number): RunStopped {
    return new RunStopped(
      'max-cost',
      `The next call could cost $${usd.toFixed(4)}, and $${this.spent.toFixed(4)} of --max-cost ${this.cap} is spent. Continue with --resume and a higher --max-cost.`,
    )
  }
}
