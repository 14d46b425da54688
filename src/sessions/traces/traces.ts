import { callsOf } from '../../messages/content.js'
import { groupBy } from '../../support/collections.js'
import { ancestry } from '../../support/fields.js'
import { quote } from '../../support/wording.js'
import { plural } from '../../text/figures.js'
import {
  type Draft,
  HISTORY_ON_SERVER,
  type ImportContext,
  type TraceFormat,
  type TraceSpan,
  warnOfUnread,
} from '../formats/format.js'
import { joinCalls } from './join-calls.js'
import { isAlike, linkCalls, type ModelCall } from './link-calls.js'
import { MASKED, replyOf, requestOf, responseIdOf, systemTextOf } from './payloads.js'
import { type MessagePiece, PiecePool } from './pieces.js'

/** The file in which a span was found. */
interface Origin {
  file: string
  format: TraceFormat
}

/** A span, with its payloads read. A model call with no `input` is one whose text is not there. */
interface KnownSpan extends Omit<TraceSpan, 'input' | 'output' | 'system'>, Origin {
  system?: string
  input?: MessagePiece[]
  output?: MessagePiece[]
  /** The server keeps this conversation, and the input is only what is new. */
  conversation?: string
}

interface TracedCall extends ModelCall, Origin {
  isInTool: boolean
}

export interface TracedSession extends Origin {
  draft(context: ImportContext): Draft
}

/** Told of each kind of loss once for a file. `isWhole`: no conversation of some thread is left. */
type Report = (file: string, message: string, isWhole?: boolean) => void

/** Gathers the spans of any number of files, since a thread may be spread over them, and then gives their sessions. */
export class Traces {
  private readonly pool = new PiecePool()
  private readonly spans = new Map<string, KnownSpan>()
  private readonly threadOfTrace = new Map<string | undefined, string>()
  /** One copy of each system prompt. */
  private readonly prompts = new Map<string, string>()

  add(value: unknown, origin: Origin): void {
    for (const { input, output, system, ...span } of origin.format.spansOf(value)) {
      const isRoot = span.parent === undefined
      if (span.thread && (isRoot || !this.threadOfTrace.has(span.trace)))
        this.threadOfTrace.set(span.trace, span.thread)
      // A span can come twice: in two exports, or as its start and its end.
      const key = keyOf(span.trace, span.id ?? `#${this.spans.size}`)
      const known: KnownSpan = this.spans.get(key) ?? { ...origin }
      this.spans.set(key, known)
      fillIn(known, span)
      if (known.kind === 'model') fillIn(known, this.readPayloads(input, output, system))
    }
  }

  *sessions(report: Report): Generator<TracedSession> {
    const calls = this.readableCalls(report)
    linkCalls(calls)
    const all = [...groupBy(calls, ({ group }) => group).values()].flatMap(mainChains)
    // With no thread, a title or a judge may be a trace of its own.
    const chains = all.every(isSideJob) ? all : all.filter((chain) => chain[0]?.hasThread || !isSideJob(chain))
    const used = new Set(chains.flat())
    const aside = calls.filter((call) => !used.has(call) && !call.isSummarizer)
    for (const [file, { length }] of groupBy(aside, ({ file }) => file)) {
      const kinds = 'titles, summaries, judges, planners, sub-agents or abandoned tries'
      report(file, `left out ${plural(length, 'model call')} beside the main conversation (${kinds}).`)
    }
    for (const [group, [first, ...others]] of groupBy(chains, ([call]) => call?.group ?? '')) {
      const split = `${plural(others.length + 1, 'session')}, since no message or summary joins them`
      if (first?.[0]?.hasThread && others.length > 0) report(first[0].file, `read thread ${quote(group)} as ${split}.`)
    }
    for (const chain of chains) {
      const { file, format, group } = chain[0] as TracedCall
      const draft = (context: ImportContext): Draft => {
        if (!chain.at(-1)?.output.length)
          context.warn(`the last model call of ${quote(group)} has no reply: it failed, or its output is hidden.`)
        warnOfUnread(context, { parts: this.pool.unread.splice(0) })
        return { ...joinCalls(chain, context), id: group }
      }
      yield { file, format, draft }
    }
  }

  private readPayloads(input: unknown, output: unknown, system: unknown): Partial<KnownSpan> {
    const request = requestOf(input)
    const [sent, reply] = [this.pool.piecesOf(request?.messages ?? []), this.pool.piecesOf(replyOf(output))]
    const start = sent.findIndex(({ kind }) => kind !== 'system')
    // A prompt that is all instructions is what the model was asked.
    const instructions = sent.splice(0, start < 0 ? sent.length - 1 : start).filter(({ isWithheld }) => !isWithheld)
    const texts = new Set([systemTextOf(system), request?.system, ...instructions.map(({ text }) => text)])
    const prompt = [...texts].filter(Boolean).join('\n\n')
    if (!this.prompts.has(prompt)) this.prompts.set(prompt, prompt)
    const isMasked = ({ kind, text }: MessagePiece) =>
      MASKED.test(text) || (kind === 'call' && MASKED.test(sent[0]?.text ?? ''))
    const whole = (pieces: MessagePiece[]) =>
      pieces.some((one) => one.isWithheld) || pieces.every(isMasked) ? undefined : pieces
    const { previous, conversation } = request ?? {}
    return {
      ...{ previous, conversation, response: responseIdOf(output) },
      ...{ system: this.prompts.get(prompt) || undefined, input: whole(sent), output: whole(reply) },
    }
  }

  /** The model calls in the order of time, each with its whole input. Those whose text is not there are reported. */
  private readableCalls(report: Report): TracedCall[] {
    const all = [...this.spans.values()]
    const above = (span: KnownSpan): KnownSpan[] => {
      const at = (id: string): KnownSpan | undefined => this.spans.get(keyOf(span.trace, id))
      return [...ancestry(span.parent, (id) => at(id)?.parent)].flatMap((id) => at(id) ?? [])
    }
    // Where calls nest, the innermost that has messages is the real one.
    const models = all.filter(({ kind }) => kind === 'model')
    const outerOf = (span: KnownSpan): KnownSpan[] => {
      const outer = above(span)
      const tool = outer.findIndex(({ kind }) => kind === 'tool')
      return outer.slice(0, tool < 0 ? undefined : tool).filter(({ kind }) => kind === 'model')
    }
    const wrappers = new Set(models.flatMap((span) => (span.input ? outerOf(span) : [])))
    // A provider's client may write a span of its own, with no text, for a call that the framework records too.
    const read = new Set(models.flatMap(({ input, response }) => (input && response) ?? []))
    const spans = models
      .filter((span) => !wrappers.has(span) && (span.input || !(outerOf(span)[0] || read.has(span.response ?? ''))))
      .sort((a, b) => (a.at ?? 0) - (b.at ?? 0) || (a.input?.length ?? 0) - (b.input?.length ?? 0))

    const calls: TracedCall[] = []
    const losses: { span: KnownSpan; group: string; problem: string }[] = []
    const byResponse = new Map<string | undefined, TracedCall>()
    const lastOf = new Map<string, TracedCall[]>()
    for (const span of spans) {
      const { file, format, at, input, output = [], isSummarizer, followsCompaction, conversation } = span
      const named = span.thread ?? this.threadOfTrace.get(span.trace) ?? conversation
      // Microsoft's agents give the previous response as the conversation's id.
      const previous = span.previous ?? (named?.startsWith('resp_') ? named : undefined)
      const thread = named?.startsWith('resp_') ? undefined : named
      let group = thread ?? span.trace ?? file
      const earlier = lastOf.get(group) ?? []
      const base = byResponse.get(previous ?? conversation) ?? earlier.findLast((call) => isAnsweredBy(call, input))
      if (!input) {
        losses.push({ span, group, problem: `hidden, cut or not exported. ${format.cure}` })
        continue
      }
      if (!base && previous) losses.push({ span, group, problem: `on the server. ${HISTORY_ON_SERVER}` })
      group = base?.group ?? group
      // A framework may name the previous response and send the whole history too.
      const isDelta = base && (input[0]?.key !== base.input[0]?.key || input.length <= base.input.length)
      const call: TracedCall = {
        ...{ file, format, group, at, output, isSummarizer, followsCompaction },
        hasThread: thread !== undefined,
        isInTool: above(span).some(({ kind }) => kind === 'tool'),
        system: span.system ?? base?.system ?? '',
        input: base && isDelta ? [...base.input, ...base.output, ...input] : input,
      }
      calls.push(call)
      lastOf.set(group, [...earlier.slice(-RECENT_CALLS), call])
      for (const id of [span.response, conversation]) if (id) byResponse.set(id, call)
    }

    const groups = new Set(calls.map(({ group }) => group))
    for (const alike of groupBy(losses, ({ span, problem }) => span.file + problem).values()) {
      const [{ span, problem }] = alike as [(typeof losses)[number]]
      const isWhole = alike.some(({ group }) => !groups.has(group))
      report(span.file, `the input of ${plural(alike.length, 'model call')} is ${problem}.`, isWhole)
    }
    const [first] = all
    if (first && models.length === 0) report(first.file, `the trace has no model calls. ${first.format.cure}.`, true)
    return calls
  }
}

const RECENT_CALLS = 50

function keyOf(trace: string | undefined, id: string): string {
  return `${trace} ${id}`
}

function fillIn(known: object, more: object): void {
  for (const [name, value] of Object.entries(more)) if (value !== undefined) Object.assign(known, { [name]: value })
}

/** Whether the input is only results, of which the first answers this call's reply. */
function isAnsweredBy({ output }: ModelCall, input: readonly MessagePiece[] = []): boolean {
  const id = input[0]?.kind === 'result' ? input[0].message.tool_call_id : undefined
  return id !== undefined && output.some(({ message }) => callsOf(message.content)[0]?.id === id)
}

/** In the prompt of a call that is about a conversation, and no part of it. */
const SIDE_JOB = /\b(title|classif|judge|evaluat|guardrail|summar|suggest.{0,30}(follow|question))/i
const ASKS_FOR_TITLE = /\btitle\b.{0,40}\b(conversation|chat|session|thread)\b/i

function isSideJob([first, second]: readonly ModelCall[]): boolean {
  const prompt = first?.system || (first?.input[0]?.text.slice(0, 200) ?? '')
  return !second && SIDE_JOB.test(prompt)
}

/**
 * The calls of the main conversation: that which lasts longest, since sub-agents run within it. Others of the same
 * agent, before or after it, are conversations too.
 */
function mainChains(calls: readonly TracedCall[]): TracedCall[][] {
  const spoken = calls.filter(({ isSummarizer }) => !isSummarizer)
  const outside = spoken.filter(({ isInTool }) => !isInTool)
  const roots = new Map<ModelCall, ModelCall>()
  for (const call of calls) roots.set(call, call.link ? (roots.get(call.link.parent) ?? call.link.parent) : call)
  const trees = groupBy(outside.length > 0 ? outside : spoken, (call) => roots.get(call))
  const chains = [...trees.values()].map((tree) => {
    const chain = chainTo(tree.findLast((call) => !isAboutItsParent(call)) ?? (tree[0] as TracedCall))
    const [first, last] = [chain[0], chain.at(-1)] as [TracedCall, TracedCall]
    return { chain, system: last.system, start: first.at ?? 0, end: last.at ?? 0, size: last.input.length }
  })
  const [main] = chains.toSorted(
    (a, b) => b.end - b.start - (a.end - a.start) || +isSideJob(a.chain) - +isSideJob(b.chain) || b.size - a.size,
  )
  if (!main) return []
  const isSibling = (one: typeof main): boolean =>
    one.system === main.system &&
    (one.system !== '' || one.chain.length > 1) &&
    (one.end < main.start || one.start > main.end)
  return chains.filter((one) => one === main || isSibling(one)).map(({ chain }) => chain)
}

/** A title or a judge may be sent the whole conversation, under a prompt of its own or with one more request. */
function isAboutItsParent({ link, system, input }: ModelCall): boolean {
  if (!link || link.summary || input.at(-1)?.kind === 'result') return false
  if (ASKS_FOR_TITLE.test(input.at(-1)?.text.slice(0, 200) ?? '')) return true
  const isOtherAgent = !isAlike(link.parent.system, system)
  return isOtherAgent && (input.length === link.places.length || SIDE_JOB.test(`${system} ${input.at(-1)?.text}`))
}

function chainTo(last: TracedCall): TracedCall[] {
  const chain: TracedCall[] = []
  for (let call: ModelCall | undefined = last; call; call = call.link?.parent) chain.push(call as TracedCall)
  return chain.reverse()
}
