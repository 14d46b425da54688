/** Hands out ids that differ from the given ones and from each other. */
export class UniqueIds {
  private readonly taken: Set<string | undefined>
  private readonly lastSuffix = new Map<string, number>()

  constructor(taken: Iterable<string | undefined> = []) {
    this.taken = new Set(taken)
  }

  /** The wanted id if it is free, or else the first of `wanted-2`, `wanted-3`… that is. */
  fresh(wanted: string): string {
    let id = wanted
    while (this.taken.has(id)) {
      const suffix = (this.lastSuffix.get(wanted) ?? 1) + 1
      this.lastSuffix.set(wanted, suffix)
      id = `${wanted}-${suffix}`
    }
    this.taken.add(id)
    return id
  }
}
