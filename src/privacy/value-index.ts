import { sha256 } from '../support/hash.js'
import type { Span } from './rules/secret.js'

/** A value is looked up by a rolling hash of so many of its first characters. None is shorter. */
const HEAD = 6
const BITS_A_CHARACTER = 3
const HASHES = 2 ** (HEAD * BITS_A_CHARACTER)

/** Enough to know a value again in a text: the hash of its head, its length, and a hash of all of it. */
export function fingerprintOf(value: string): string {
  return `${headOf(value)}:${value.length}:${sha256(value).slice(0, 12)}`
}

/** Finds, in one pass over a text, the places where any of a number of values may stand. The caller checks each. */
export class ValueIndex {
  private readonly lengths = new Map<number, Set<number>>()
  /** Far quicker to ask than the map. */
  private isHead?: Uint8Array

  add(value: string): void {
    this.note(headOf(value), value.length)
  }

  addFingerprint(fingerprint: string): void {
    const [head = 0, length = 0] = fingerprint.split(':').map(Number)
    this.note(head, length)
  }

  find(text: string): Span[] {
    const spans: Span[] = []
    const { isHead } = this
    if (!isHead) return spans
    for (let index = 0, hash = 0; index < text.length; index++) {
      hash = rolled(hash, text.charCodeAt(index))
      const start = index + 1 - HEAD
      if (!isHead[hash] || start < 0) continue
      for (const length of this.lengths.get(hash) ?? []) {
        if (start + length <= text.length) spans.push({ start, end: start + length })
      }
    }
    return spans
  }

  private note(head: number, length: number): void {
    this.isHead ??= new Uint8Array(HASHES)
    this.isHead[head] = 1
    this.lengths.set(head, (this.lengths.get(head) ?? new Set<number>()).add(length))
  }
}

function headOf(value: string): number {
  let hash = 0
  for (let index = 0; index < HEAD; index++) hash = rolled(hash, value.charCodeAt(index))
  return hash
}

/** The shift pushes a character out of the hash after `HEAD` steps. */
function rolled(hash: number, character: number): number {
  return ((hash << BITS_A_CHARACTER) ^ character) & (HASHES - 1)
}
