export interface BucketTrace {
  bucket: string
  beforeTokens: number
  afterTokens: number
  beforeCount: number
  afterCount: number
  note?: string
}

export interface Weighed<T> {
  item: T
  tokens: number
  gone: boolean
}

export function weighEach<T>(items: readonly T[], weigh: (item: T) => number): Weighed<T>[] {
  return items.map((item) => ({ item, tokens: weigh(item), gone: false }))
}

export function weightOf(entries: readonly Weighed<unknown>[]): number {
  return entries.reduce((total, { tokens }) => total + tokens, 0)
}

export function itemsOf<T>(entries: readonly Weighed<T>[]): T[] {
  return entries.map(({ item }) => item)
}

/** The running total of one subtractive pass, so that nothing is weighed again after each item shed. */
export class Ledger {
  readonly buckets: BucketTrace[] = []

  constructor(
    public total: number,
    private readonly budget: number,
  ) {}

  get over(): boolean {
    return this.total > this.budget
  }

  /** Takes `candidates` out of `entries`, in order, until the total fits. Returns what is left. */
  shed<T>(entries: Weighed<T>[], candidates: readonly Weighed<T>[]): Weighed<T>[] {
    if (!this.over) return entries
    for (const candidate of candidates) {
      if (!this.over) break
      candidate.gone = true
      this.total -= candidate.tokens
    }
    return entries.filter(({ gone }) => !gone)
  }

  record(bucket: string, before: readonly Weighed<unknown>[], after: readonly Weighed<unknown>[]): void {
    this.buckets.push({
      bucket,
      beforeTokens: weightOf(before),
      afterTokens: weightOf(after),
      beforeCount: before.length,
      afterCount: after.length,
    })
  }

  /** One whole step: sheds, records, and returns the items left. */
  step<T>(bucket: string, entries: Weighed<T>[], candidates: readonly Weighed<T>[]): T[] {
    const left = this.shed(entries, candidates)
    this.record(bucket, entries, left)
    return itemsOf(left)
  }
}
