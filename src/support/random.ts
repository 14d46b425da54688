import { sha256 } from './hash.js'

/** Returns numbers from 0 up to 1. */
export type Random = () => number

/** A stream that depends on its labels alone, so that neither order of work nor sharding changes a result. */
export function seededRandom(...labels: (string | number)[]): Random {
  const seed = sha256(JSON.stringify(labels))
  let drawn = 0
  return () => Number.parseInt(sha256(`${seed}${drawn++}`).slice(0, 12), 16) / 2 ** 48
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item)
}
