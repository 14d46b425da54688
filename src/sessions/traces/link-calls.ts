import { memoize } from '../../support/collections.js'
import { ancestry } from '../../support/fields.js'
import type { MessagePiece } from './pieces.js'

export interface ModelCall {
  /** Its thread, or with none its trace. */
  group: string
  hasThread: boolean
  at?: number
  system: string
  input: MessagePiece[]
  output: MessagePiece[]
  isSummarizer?: boolean
  followsCompaction?: boolean
  link?: Link
}

/** How a call's input comes from the context of an earlier call, which is that call's input and then its output. */
export interface Link {
  parent: ModelCall
  /** For each piece of the input's start, its place in that context, or -1 where it is new. What follows is appended. */
  places: number[]
  /** How many pieces of the parent's input are gone. */
  dropped: number
  hasReply: boolean
  /** Where the input replaces history with a summary. It is empty if that stands in the system prompt. */
  summary?: MessagePiece[]
  /** What only the summarizer was sent. */
  unsent?: MessagePiece[]
}

/** How many earlier calls are compared with one call, and how far back its summarizer is looked for. */
const MOST_CANDIDATES = 8
const SUMMARY_WORD = /summar|compact|condens/i
const LEAST_QUOTE = 20

/**
 * Gives each call, in the order of time, the earlier call that it goes on from. Any may be the one, since titles,
 * judges and sub-agents come between. Calls with no thread may also go on from the end of another trace, and
 * their trace then joins that one's group.
 */
export function linkCalls(calls: readonly ModelCall[]): void {
  const groups = new Map<string, EarlierCalls>()
  const threadless = new EarlierCalls()
  const continued = new Set<ModelCall>()
  const joined = new Map<string, string>()
  const firstOf = (group: string): string => [...ancestry(group, (id) => joined.get(id))].at(-1) ?? group
  for (const call of calls) {
    const own = groups.get(call.group) ?? new EarlierCalls()
    groups.set(call.group, own)
    const isOpenEnd = (link: Link): boolean => link.hasReply && countKept(link) > 1 && !continued.has(link.parent)
    const link = own.bestLink(call, isSameChain) ?? (call.hasThread ? undefined : threadless.bestLink(call, isOpenEnd))
    call.link = withSummary(call, link, own.calls)
    if (!call.hasThread && !call.link?.summary) call.link = withSummary(call, link, threadless.calls)
    const { parent } = call.link ?? {}
    if (parent && isAlike(parent.system, call.system) && !asksForSummary(call)) continued.add(parent)
    if (parent && firstOf(parent.group) !== firstOf(call.group)) joined.set(firstOf(call.group), firstOf(parent.group))
    own.add(call)
    if (!call.hasThread) threadless.add(call)
  }
  for (const call of calls) call.group = firstOf(call.group)
}

class EarlierCalls {
  readonly calls: ModelCall[] = []
  /** By the last piece of the input, and by that of the output. */
  private readonly byEnd = new Map<number, { call: ModelCall; place: number }[]>()

  add(call: ModelCall): void {
    this.calls.push(call)
    if (call.isSummarizer) return
    const { input, output } = call
    for (const place of new Set([input.length - 1, input.length + output.length - 1])) {
      const key = pieceAt(call, place)?.key ?? -1
      this.byEnd.set(key, [{ call, place }, ...(this.byEnd.get(key) ?? []).slice(0, MOST_CANDIDATES)])
    }
  }

  /** The link that keeps most. Of equals it is one under the same system prompt, one with the reply, and the newest. */
  bestLink(call: ModelCall, accepts: (link: Link, call: ModelCall) => boolean): Link | undefined {
    let best: { link: Link; score: number } | undefined
    const tried = new Set<ModelCall>()
    for (let index = call.input.length - 1; index >= 0; index--) {
      // No link that ends here or earlier can keep more.
      if (best && (best.score > index + 2 || tried.size > MOST_CANDIDATES)) break
      for (const { call: parent, place } of this.byEnd.get(call.input[index]?.key ?? -2) ?? []) {
        const link = align(parent, place, call.input, index)
        if (!accepts(link, call)) continue
        tried.add(parent)
        const score = countKept(link) + (parent.system === call.system ? 0.5 : 0) + (link.hasReply ? 0.25 : 0)
        if (!best || score > best.score) best = { link, score }
      }
    }
    return best?.link
  }
}

export function pieceAt({ input, output }: ModelCall, place: number): MessagePiece | undefined {
  return place < input.length ? input[place] : output[place - input.length]
}

/** Matches the input with the parent's context, backward from a piece that both have and forward through the reply. */
function align(parent: ModelCall, place: number, input: readonly MessagePiece[], index: number): Link {
  const places = new Array<number>(index + 1).fill(-1)
  for (let [ours, theirs] = [index, place]; ours >= 0; ours--) {
    let found = theirs
    while (found >= 0 && pieceAt(parent, found)?.key !== input[ours]?.key) found--
    places[ours] = found
    if (found >= 0) theirs = found - 1
  }
  for (
    let next = place + 1;
    next < parent.input.length + parent.output.length && place >= parent.input.length - 1;
    next++
  ) {
    if (pieceAt(parent, next)?.key === input[places.length]?.key) places.push(next)
  }
  const fromInput = places.filter((found) => found >= 0 && found < parent.input.length).length
  const hasReply = places.some((found) => found >= parent.input.length)
  return { parent, places, dropped: parent.input.length - fromInput, hasReply }
}

function countKept({ places }: Link): number {
  return places.filter((place) => place >= 0).length
}

/** Separate agents may share a stock sentence, and one may be handed another's reply. */
function isSameChain(link: Link, call: ModelCall): boolean {
  const { parent, dropped, hasReply } = link
  const kept = countKept(link)
  const isSameAgent = isAlike(parent.system, call.system)
  if (dropped === 0) return hasReply || isSameAgent
  if (!hasReply) return isSameAgent && kept > 2
  return kept > 1 || (isSameAgent && !asksForSummary(parent))
}

/** Whether two system prompts are one agent's, though a date or a summary in them may change. */
export function isAlike(a: string, b: string): boolean {
  if (a === b) return true
  const [ours, theirs] = [new Set(a.split(/\s+/)), new Set(b.split(/\s+/))]
  return [...ours].filter((word) => theirs.has(word)).length > 0.75 * Math.min(ours.size, theirs.size)
}

function asksForSummary({ isSummarizer, system, input }: ModelCall): boolean {
  const last = input.at(-1)
  return (
    isSummarizer || (last?.kind !== 'result' && SUMMARY_WORD.test(`${input.length < 3 ? system : ''} ${last?.text}`))
  )
}

/**
 * Finds the summary in a call's input, by a framework's mark or as the output of a call that asked for one. Only this
 * tells a compaction that keeps no tail from a new conversation.
 */
function withSummary(call: ModelCall, link: Link | undefined, earlier: readonly ModelCall[]): Link | undefined {
  const recent = earlier.slice(-MOST_CANDIDATES)
  const hasTail = link !== undefined && link.dropped > 0
  const fresh = call.input.filter((piece, index) => {
    const place = link?.places[index]
    return piece.kind !== 'result' && (hasTail ? place === -1 : (place ?? -1) < 0)
  })
  const quotes = (text: string, { output }: ModelCall): boolean =>
    output.some((piece) =>
      piece.text.split('\n').some((line) => line.trim().length >= LEAST_QUOTE && text.includes(line.trim())),
    )
  const summarizer = recent.findLast(
    (other) =>
      (other !== link?.parent || !link.hasReply) &&
      asksForSummary(other) &&
      (fresh.some(({ text }) => quotes(text, other)) ||
        (quotes(call.system, other) && !(link && quotes(link.parent.system, other)))),
  )
  const summary = fresh.filter((piece) => piece.isSummary || (summarizer && quotes(piece.text, summarizer)))
  const isMarked =
    summary.some((piece) => piece.isSummary) || summarizer?.isSummarizer || (call.followsCompaction && !link)
  if (call.isSummarizer || (!summarizer && !isMarked)) return link
  // Its call is then no conversation. But a summary that comes back as a reply may be just a reply.
  const settled = (found: Link): Link => {
    if (summarizer && summarizer !== found.parent && !found.summary?.some(({ kind }) => kind === 'assistant'))
      summarizer.isSummarizer = true
    return found
  }
  if (hasTail) return settled({ ...link, summary })

  const before = summarizer ? recent.slice(0, recent.indexOf(summarizer)) : recent
  const agents = before.filter(
    (other) => !other.isSummarizer && (isAlike(other.system, call.system) || (!other.system && summary.length === 0)),
  )
  // Traces with no thread may be other people's, so the summarizer must have been sent that very conversation.
  const shown = memoize((other: ModelCall): number => (summarizer ? countShown(other, summarizer) : 0))
  const own = agents.findLast(({ group }) => group === call.group)
  const parent =
    own && (isMarked || shown(own) > 0)
      ? own
      : agents
          .filter(shown)
          .sort((a, b) => shown(a) - shown(b))
          .at(-1)
  if (!parent) return link
  const found = summary.length > 0 || summarizer ? summary : fresh.slice(0, 1)
  // A summarizer that is sent the history as it stands has the newest results, which the agent never saw.
  const sent = summarizer?.link?.parent === parent ? summarizer.input.slice(summarizer.link.places.length, -1) : []
  const end = call.input.findLastIndex((piece) => found.includes(piece) || piece.key === parent.output.at(-1)?.key)
  const kept = align(parent, parent.input.length + parent.output.length - 1, call.input.slice(0, end + 1), end)
  const unsent = sent.filter((piece) => !call.input.some(({ key }) => key === piece.key))
  return kept.dropped > 0 ? settled({ ...kept, summary: found, unsent }) : link
}

/** How much of that call's conversation the summarizer was sent. A text that the call only made is none of it. */
function countShown({ input }: ModelCall, summarizer: ModelCall): number {
  const sent = (length: number) =>
    input.filter(({ text }) => text && summarizer.input.some((piece) => piece.text.includes(text.slice(0, length))))
  return input.length > 1 && sent(LEAST_QUOTE).some(({ kind }) => kind === 'user')
    ? 1 + sent(5 * LEAST_QUOTE).length
    : 0
}
