import { hash } from 'node:crypto'
import { groupBy, sum } from '../support/collections.js'
import { plural } from '../text/figures.js'
import type { Message, Session } from './session.js'

/** A reply with what a person said before it. Ids and the harness's text play no part, since copies change them. */
interface Exchange {
  characters: number
  at?: string
  hasPerson: boolean
  /** It holds the evidence of a probe. */
  isProbed: boolean
}

type Pair = Record<'ours' | 'theirs', Exchange>

interface Fingerprint {
  id: string
  /** By a hash of their words. */
  exchanges: Map<number, Exchange>
  characters: number
  isProbed: boolean
  /** An earlier session of its group. */
  joined?: Fingerprint
}

/** Less than this is a greeting, which any two sessions may have in common. */
const LEAST_CHARACTERS = 200
const PART_OF_SHORTER = 0.25
const PART_OF_LONGER = 0.5
const NEARLY_ALL = 0.8
/** To keep the index small it holds a session's first and last exchanges, and one in so many of the others. */
const SAMPLE = 8
/** And for each exchange only the first sessions that have it. Later copies join through those. */
const MOST_HOLDERS = 8
/** The same words at such a time are a copy: two exchanges to the second, or one to a fraction of it. */
const FRACTION = /:\d\d\.0*[1-9]/
const TIME_TO_THE_SECOND = /T\d\d:\d\d:(?!00(\.0+)?(?![.\d]))\d\d/

/** Finds the sessions that were resumed, forked or copied from each other, by their words alone. */
export class SharedHistory {
  private readonly prints: Fingerprint[] = []
  private readonly holders = new Map<number, Fingerprint[]>()

  add(session: Session): void {
    const print = fingerprintOf(session)
    const keys = [...print.exchanges.keys()]
    for (const other of new Set(keys.flatMap((key) => this.holders.get(key) ?? []))) {
      const [theirs, ours] = [rootOf(other), rootOf(print)]
      if (theirs !== ours && shareHistory(print, other)) ours.joined = theirs
    }
    for (const [index, key] of keys.entries()) {
      if (index >= SAMPLE && index < keys.length - SAMPLE && key % SAMPLE !== 0) continue
      const holders = this.holders.get(key) ?? []
      if (holders.length < MOST_HOLDERS) this.holders.set(key, [...holders, print])
    }
    this.prints.push(print)
  }

  /** The ids of each group of two or more, in the order in which they were added. */
  groups(): string[][] {
    const groups = [...groupBy(this.prints, rootOf).values()]
    return groups.filter((group) => group.length > 1).map((group) => group.map(({ id }) => id))
  }
}

/** Gives the id that stands for a session in an interval: that of the first in its group. */
export function clusterFinder(groups: readonly (readonly string[])[] = []): (session: string) => string {
  const firsts = new Map(groups.flatMap((group) => group.map((id) => [id, group[0]])))
  return (session) => firsts.get(session) ?? session
}

export function describeSharedHistory(groups: readonly (readonly unknown[])[]): string {
  const sessions = plural(sum(groups.map((group) => group.length)), 'session')
  return `${sessions} share history, as resumed, forked or copied ones do, so the intervals count them as ${groups.length}.`
}

/** For each compaction in order, a key that its copies in other sessions have too: its summary and what that covers. */
export function compactionKeys({ messages, compactions = [] }: Session): string[] {
  const places = new Map(messages.map(({ id }, index) => [id, index + 1]))
  const placed = compactions.map(({ after, summary }) => ({ summary, end: places.get(after) ?? 0 }))
  return placed
    .sort((a, b) => a.end - b.end)
    .map(({ summary, end }, index) => {
      const start = placed.findLast((other, at) => at < index && other.end < end)?.end ?? 0
      return hash('sha1', [summary ?? '', ...messages.slice(start, end).flatMap(wordsOf)].join('\0'))
    })
}

function rootOf(print: Fingerprint): Fingerprint {
  let root = print
  while (root.joined) root = root.joined
  return root
}

function shareHistory(a: Fingerprint, b: Fingerprint): boolean {
  const runs = sharedRuns(a, b)
  const shared = runs.flat()
  // Made-up sessions often have the same filler around the facts that they are asked about.
  if (a.isProbed && b.isProbed && !shared.some(({ ours, theirs }) => ours.isProbed || theirs.isProbed)) return false
  const times = shared.flatMap(({ ours, theirs }) => (ours.at === theirs.at ? (ours.at ?? []) : []))
  if (times.filter((at) => TIME_TO_THE_SECOND.test(at)).length > 1 || times.some((at) => FRACTION.test(at))) return true
  const [shorter, longer] = [Math.min(a.characters, b.characters), Math.max(a.characters, b.characters)]
  const charactersOf = (pairs: Pair[]): number => sum(pairs.map(({ ours }) => ours.characters))
  const least = Math.min(2, a.exchanges.size, b.exchanges.size)
  if (shared.length >= least && charactersOf(shared) >= NEARLY_ALL * longer) return true
  // A lone exchange may be a template's, and separate tries at one task make many of the same calls.
  const talk = runs.filter((run) => run.length >= least && run.some(({ ours }) => ours.hasPerson)).flat()
  return charactersOf(talk) >= Math.min(PART_OF_LONGER * longer, Math.max(LEAST_CHARACTERS, PART_OF_SHORTER * shorter))
}

/** The exchanges that both have, in stretches with none of `a`'s own between them. */
function sharedRuns(a: Fingerprint, b: Fingerprint): Pair[][] {
  const runs: Pair[][] = [[]]
  for (const [key, ours] of a.exchanges) {
    const theirs = b.exchanges.get(key)
    if (theirs) runs.at(-1)?.push({ ours, theirs })
    else if (runs.at(-1)?.length) runs.push([])
  }
  return runs
}

function fingerprintOf({ id, messages, probes = [] }: Session): Fingerprint {
  const evidence = new Set(probes.flatMap((probe) => (probe.origin === 'planted' ? [] : probe.evidence)))
  const spoken = messages.filter(({ role }) => role !== 'system')
  const exchanges = new Map<number, Exchange>()
  let open: Message[] = []
  for (const [index, message] of spoken.entries()) {
    open.push(message)
    if (message.role === 'user' && spoken[index + 1]?.role === 'assistant') continue
    const words = open.flatMap(wordsOf).join('\0')
    const key = Number.parseInt(hash('sha1', words).slice(0, 12), 16)
    const isProbed = open.some((one) => [one, ...(one.toolCalls ?? [])].some((item) => evidence.has(item.id)))
    const hasPerson = open[0]?.role === 'user'
    if (isProbed || !exchanges.has(key))
      exchanges.set(key, { characters: words.length, at: message.at, hasPerson, isProbed })
    open = []
  }
  const all = [...exchanges.values()]
  return { id, exchanges, characters: sum(all.map((one) => one.characters)), isProbed: all.some((one) => one.isProbed) }
}

/** The start of a result is enough to tell it from another. */
function wordsOf({ role, content, toolCalls = [] }: Message): string[] {
  if (role === 'system') return []
  const calls = toolCalls.map(
    ({ name, args, result = '' }) => `${name} ${JSON.stringify(args)} ${result.slice(0, LEAST_CHARACTERS)}`,
  )
  return [content.trim(), ...calls]
}
