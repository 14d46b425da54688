export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

/** `Math.max` takes its values as arguments, and a long list of those overflows the stack. */
export function largest(values: Iterable<number>): number {
  let most = -Infinity
  for (const value of values) most = Math.max(most, value)
  return most
}

export function smallest(values: Iterable<number>): number {
  let least = Infinity
  for (const value of values) least = Math.min(least, value)
  return least
}

/** The mean of the values that are known; unknown when none is. */
export function mean(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined)
  return known.length > 0 ? sum(known) / known.length : undefined
}

/** Groups keep the order in which they first appear. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  for (const item of items) addToGroup(groups, keyOf(item), item)
  return groups
}

export function addToGroup<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key)
  if (group) group.push(item)
  else groups.set(key, [item])
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)]
}

/** Remembers every result for as long as the returned function lives, or until it holds `most` and starts afresh. */
export function memoize<K, V>(compute: (key: K) => V, most = Infinity): (key: K) => V {
  const known = new Map<K, V>()
  return (key) => {
    let value = known.get(key)
    if (value === undefined) {
      value = compute(key)
      if (known.size >= most) known.clear()
      known.set(key, value)
    }
    return value
  }
}

/** Remembers the result for each object for as long as that object lives. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>()
  return (key) => {
    let value = known.get(key)
    if (value === undefined && !known.has(key)) {
      value = compute(key)
      known.set(key, value)
    }
    return value as V
  }
}

/** Remembers each result for as long as the object that it was worked out for lives. */
export function memoizeFor<O extends object, K, V>(compute: (key: K, owner: O) => V): (key: K, owner: O) => V {
  const memoOf = memoizeWeakly((owner: O) => memoize((key: K) => compute(key, owner)))
  return (key, owner) => memoOf(owner)(key)
}

/** The keys of `T` that hold a `Value`. */
export type KeysOf<T, Value> = { [Key in keyof T]-?: T[Key] extends Value ? Key : never }[keyof T] & string
