import { RunStopped } from '../model.js'

/** Holds each call's worst case against the cap until its real cost is known. */
export class SpendCap {
  readonly #reserved = new Set<{ usd: number }>()
  #waiting: (() => void)[] = []

  constructor(
    private readonly cap = Number.POSITIVE_INFINITY,
    private spent = 0,
  ) {}

  /** Dollars that are neither spent nor reserved. */
  get room(): number {
    let room = this.cap - this.spent
    for (const { usd } of this.#reserved) room -= usd
    return room
  }

  charge(usd: number): void {
    this.spent += usd
  }

  /** Waits while only other reservations are in the way. Returns the function that ends this one. */
  async reserve(usd: number): Promise<() => void> {
    while (usd > this.room) {
      if (this.#reserved.size === 0 || this.spent + usd > this.cap) throw this.reached(usd)
      await new Promise<void>((resolve) => this.#waiting.push(resolve))
    }
    const reservation = { usd }
    this.#reserved.add(reservation)
    return () => {
      this.#reserved.delete(reservation)
      for (const wake of this.#waiting.splice(0)) wake()
    }
  }

  reached(usd: number): RunStopped {
    return new RunStopped(
      'max-cost',
      `The next call could cost $${usd.toFixed(4)}, and $${this.spent.toFixed(4)} of --max-cost ${this.cap} is spent. Continue with --resume and a higher --max-cost.`,
    )
  }
}
