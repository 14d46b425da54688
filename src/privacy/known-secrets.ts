import { sha256 } from '../support/hash.js'
import { maskSpans, merged, scanText } from './scan-text.js'
import { isDistinctive, type Secret, type Span } from './secret.js'

/** A value is looked up by a rolling hash of so many of its first characters. None is shorter. */
const HEAD = 6
const BITS_A_CHARACTER = 3
const HASHES = 2 ** (HEAD * BITS_A_CHARACTER)

/** Enough to know a value again in a text: the hash of its head, its length, and a hash of all of it. */
function fingerprintOf(value: string): string {
  return `${headOf(value)}:${value.length}:${sha256(value).slice(0, 12)}`
}

/** Finds, in one pass over a text, the places where any of a number of values may stand. The caller checks each. */
class ValueIndex {
  private readonly lengths = new Map<number, Set<number>>()
  /** Far quicker to ask than the map. */
  private isHead?: Uint8Array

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

  add(head: number, length: number): void {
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

/** The shortest text that counts as a piece of a secret, and not as a word that happens to be in one. */
const SHORTEST_PIECE = 8

/** By text, the secrets that the rules found in it. A text with none is not listed. */
export type FoundSecrets = Map<string, Secret[]>

/** A unit is what the rules read at once: a text, or a call's arguments, in which a key may name the secret beside it. */
export function scanUnits(units: readonly unknown[], scan = scanText): FoundSecrets {
  const findings: FoundSecrets = new Map()
  // Files that were read again are the same text many times over.
  for (const text of new Set(units.map(textOf))) {
    const secrets = scan(text)
    if (secrets.length > 0) findings.set(text, secrets)
  }
  return findings
}

/** The rules, together with the secrets that they have found so far. */
export class KnownSecrets {
  /** Each value that is masked wherever it stands, also as JSON and addresses spell it. */
  private readonly spellings = new Set<string>()
  private readonly index = new ValueIndex()
  /** Each secret as a whole, such as an address with its host. */
  private readonly wholes = new Set<string>()

  private readonly findings: FoundSecrets = new Map()
  private readonly found = new Set<string>()

  constructor(private readonly scan = scanText) {}

  /** How many distinct secrets the rules have found. */
  get count(): number {
    return this.found.size
  }

  get isEmpty(): boolean {
    return this.wholes.size === 0
  }

  /** Takes note of the secrets in a text, or in all the texts of some plain data. */
  learn(data: unknown): this {
    const units: unknown[] = []
    mapUnits(data, (unit) => units.push(unit))
    return this.add(scanUnits(units, this.scan))
  }

  add(findings: FoundSecrets): this {
    for (const [text, secrets] of findings) {
      this.findings.set(text, secrets)
      for (const { start, end, values } of secrets) {
        this.wholes.add(text.slice(start, end))
        this.found.add(values[0] ?? text.slice(start, end))
        for (const value of values) this.addValue(value)
      }
    }
    return this
  }

  /** A function that learns from a text, and also finds in it the secrets that have these fingerprints. */
  learnerOf(fingerprints: readonly string[]): (text: string) => void {
    const [wanted, index] = [new Set(fingerprints), new ValueIndex()]
    for (const [head, length] of fingerprints.map((one) => one.split(':'))) index.add(Number(head), Number(length))
    return (text) => {
      this.learn(text)
      for (const { start, end } of index.find(text)) {
        const value = text.slice(start, end)
        if (!this.spellings.has(value) && wanted.has(fingerprintOf(value))) this.addValue(value)
      }
    }
  }

  private addValue(value: string): void {
    this.wholes.add(value)
    if (!isDistinctive(value)) return
    const inAddress = encodeURIComponent(value.replace(/\p{Cs}/gu, ''))
    for (const spelling of [value, JSON.stringify(value).slice(1, -1), inAddress]) {
      this.spellings.add(spelling)
      this.index.add(headOf(spelling), spelling.length)
    }
  }

  /** By these `learnerOf` can find the secrets again, though they do not spell them. */
  fingerprints(): string[] {
    return [...this.spellings].map(fingerprintOf)
  }

  /** The secrets in a text, in order: those that the rules find, and those known from elsewhere. */
  find(text: string, byRules = this.scan(text)): Secret[] {
    const bare = this.index.find(text).filter(({ start, end }) => this.spellings.has(text.slice(start, end)))
    return merged([...byRules, ...bare.map((span) => ({ ...span, values: [] }))])
  }

  mask(text: string): string {
    return maskSpans(text, this.find(text))
  }

  /** A copy of plain data with every text masked. */
  maskAll<T>(data: T): T {
    return mapUnits(data, (unit) => maskUnit(unit, (text) => this.find(text))) as T
  }

  /** Masks a unit whose scan has been added, with no second one. It is the same value if it holds no secret. */
  maskScanned<T>(unit: T): T {
    return maskUnit(unit, (text) => this.find(text, this.findings.get(text) ?? [])) as T
  }

  /** Whether a short text, such as an answer, holds a secret, is one, or is a piece of one. */
  reveals(value: string): boolean {
    if (this.wholes.has(value) || this.find(value).length > 0) return true
    if (value.length < SHORTEST_PIECE) return false
    for (const whole of this.wholes) if (whole.includes(value)) return true
    return false
  }
}

function mapUnits(data: unknown, change: (unit: unknown) => unknown): unknown {
  if (typeof data === 'string') return change(data)
  if (typeof data !== 'object' || data === null) return data
  if (Array.isArray(data)) return data.map((inner) => mapUnits(inner, change))
  return Object.fromEntries(
    Object.entries(data).map(([key, inner]) => [key, key === 'args' ? change(inner) : mapUnits(inner, change)]),
  )
}

function textOf(unit: unknown): string {
  return typeof unit === 'string' ? unit : mapLeaves(unit, (leaf) => leaf).text
}

function maskUnit(unit: unknown, find: (text: string) => Secret[]): unknown {
  const secrets = find(textOf(unit))
  if (secrets.length === 0) return unit
  return typeof unit === 'string' ? maskSpans(unit, secrets) : maskLeaves(unit, secrets)
}

function maskLeaves(unit: unknown, secrets: readonly Secret[]): unknown {
  let next = 0
  return mapLeaves(unit, (leaf, at) => {
    while ((secrets[next]?.end ?? Infinity) <= at) next++
    const within = []
    for (let index = next; (secrets[index]?.start ?? Infinity) < at + leaf.length; index++) {
      const { start = 0, end = 0 } = secrets[index] ?? {}
      within.push({ start: Math.max(0, start - at), end: end - at })
    }
    return maskSpans(leaf, within)
  }).data
}

interface Flattened {
  /** Much as YAML would show it. */
  text: string
  data: unknown
}

/**
 * Plain data as one text, in which each value stands beside its key, and a copy with each key, text and number changed.
 * `at` is where that starts in the flat text.
 */
function mapLeaves(whole: unknown, change: (leaf: string, at: number) => string): Flattened {
  let text = ''
  const write = (leaf: string, before = '', after = ''): string => {
    const changed = change(leaf, text.length + before.length)
    text += before + leaf + after
    return changed
  }
  const visit = (data: unknown, isField: boolean): unknown => {
    if (typeof data === 'string') {
      // Quotes tell the rules that a value is no code, and where it ends.
      const quote = isField && !/["\n]/.test(data) ? '"' : ''
      return write(data, quote, quote)
    }
    if (typeof data === 'number') {
      const changed = write(String(data))
      return changed === String(data) ? data : changed
    }
    if (typeof data !== 'object' || data === null) return data
    if (Array.isArray(data)) {
      // A list is often the words of a command.
      const divider = data.some((inner) => typeof inner !== 'string' || inner.includes('\n')) ? '\n' : ' '
      return data.map((inner) => {
        text += divider
        return visit(inner, false)
      })
    }
    return Object.fromEntries(Object.entries(data).map(([key, inner]) => [write(key, '\n', ': '), visit(inner, true)]))
  }
  const data = visit(whole, false)
  return { text, data }
}
