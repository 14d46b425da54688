import { COMPACTION_SYSTEM_PROMPT } from '../../core/index.js'
import { SUMMARY_TOKENS } from '../../core/summarise-turns.js'
import { isFormatName, MESSAGE_FORMATS } from '../../messages/formats.js'
import { type MessageFormat, type ProviderMessage, say } from '../../messages/message-format.js'
import { faultInOrder } from '../../messages/why-rejected.js'
import { type Answerer, LoopbackEndpoint } from '../../models/endpoint/loopback-endpoint.js'
import { fixedPartsOf, holdsPrompt, type SummaryRequest, toSummaryRequest } from '../../models/summary-text.js'
import type { StrategyParameters } from '../../settings/strategy-settings.js'
import { sum } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { isFields, listOf } from '../../support/fields.js'
import { excerptAround } from '../../text/plain-text.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { leadIn, renderMessage, type Turn } from '../../turns/turn.js'
import { MessageWriter, OPENING } from '../../turns/write-messages.js'
import { type ConfigurableStrategy, defineStrategy } from '../define-strategy.js'
import { type Context, type Memory, type Moment, type Setting, StrategyFailed } from '../strategy.js'
import { type Change, Losses } from './losses.js'
import {
  type AnyMessage,
  type FunctionContext,
  type FunctionOptions,
  HISTORIES,
  type MessageFunction,
} from './message-function.js'
import { ArrayText, MessagePool, type Slot } from './message-pool.js'

let replaysBegun = 0

/** Makes a strategy of a function that takes messages and gives messages. */
export function messageStrategy<M = AnyMessage, P extends StrategyParameters = StrategyParameters>(
  run: MessageFunction<M, P>,
  options: FunctionOptions<P> = {},
): ConfigurableStrategy<P> {
  const { name = nameOf(run), format = 'openai', history = 'carried', parameters = {} as P } = options
  const refuse = (what: string, value: unknown, known: readonly string[]): never => {
    throw new InputError(`The ${what} of "${name}" is ${JSON.stringify(value)}. Use one of: ${known.join(', ')}.`)
  }
  if (!isFormatName(format)) refuse('format', format, Object.keys(MESSAGE_FORMATS))
  if (!HISTORIES.includes(history)) refuse('history', history, HISTORIES)

  // It outlives each replay, so that a client which was kept from an earlier one is noticed and not just refused.
  let endpoint: Promise<LoopbackEndpoint> | undefined
  let underWay = 0
  const close = async (): Promise<void> => {
    // Two runs may share this strategy, and the later to end closes it.
    if (underWay > 0) return
    const started = endpoint
    endpoint = undefined
    ;(await started)?.close()
    await options.close?.()
  }
  return defineStrategy(
    name,
    parameters,
    (setting, chosen) => {
      endpoint ??= LoopbackEndpoint.start()
      underWay++
      return new FunctionMemory(setting, {
        run: run as MessageFunction<ProviderMessage>,
        format: MESSAGE_FORMATS[format],
        carries: history === 'carried',
        ignoresQuery: options.ignoresQuery,
        parameters: chosen,
        replay: String(++replaysBegun),
        endpoint,
        release: () => void underWay--,
      })
    },
    { description: options.description, close },
  )
}

function nameOf({ name }: { name: string }): string {
  // Node calls a nameless default export "default". Test runners rewrite modules, and leave a name of their own on it.
  return /^(__vi\w*_default__|_default)$/.test(name) ? 'default' : name || 'function'
}

/** Where a session has two replies in a row, the request for the second still has to end on the user's side. */
const GO_ON = '[continue]'

/** The function, with what `messageStrategy` has settled about it. */
interface FunctionSetup {
  run: MessageFunction<ProviderMessage>
  format: MessageFormat
  carries: boolean
  ignoresQuery?: boolean
  parameters: StrategyParameters
  replay: string
  endpoint: Promise<LoopbackEndpoint>
  release(): void
}

/** An array of messages, with its text. */
interface MessageArray {
  slots: readonly Slot[]
  blocks: readonly string[]
  /** Why its provider would reject it. */
  rejected?: string
}

interface FunctionCall {
  input: MessageArray
  output: MessageArray
  change: Change
}

const NONE: MessageArray = { slots: [], blocks: [] }

/** One replay through a message function, which is called where an agent would call it: before each reply. */
class FunctionMemory implements Memory {
  readonly ignoresQuery?: boolean
  private readonly writer: MessageWriter
  private readonly pool: MessagePool
  private readonly text = new ArrayText()
  private readonly losses: Losses
  private readonly goOn: Slot
  private held = NONE
  private turn = 0
  /** The call for the coming turn, once it has been made. */
  private coming: FunctionCall | undefined

  constructor(
    private readonly setting: Setting,
    private readonly setup: FunctionSetup,
  ) {
    const { format, carries } = setup
    this.ignoresQuery = setup.ignoresQuery
    this.writer = new MessageWriter(format)
    this.pool = new MessagePool(format)
    this.losses = new Losses(carries)
    this.goOn = this.pool.slotOf(say('user', GO_ON))
    for (const filler of [GO_ON, OPENING]) this.text.ignore(say('user', filler))
    if (setting.system) this.held = this.said('system', setting.system)
    this.losses.add([], this.held.blocks)
  }

  async assemble(query: string, budget: number, moment?: Moment): Promise<Context> {
    const { question, pending, room } = moment ?? { question: query, room: budget + this.setting.countTokens(query) }
    const added = pending ? this.write(pending) : question ? this.said('user', question) : NONE
    const call = await this.call(added, room, !pending)
    if (pending) this.coming = call
    const { blocks, otherTokens } = this.historyIn(call.output.blocks, added.blocks)
    const request = { budget: this.budgetFor(room), otherTokens, rejected: call.output.rejected }
    return pending ? { blocks, request } : { ...this.losses.describe(call.change, blocks), request }
  }

  async observe({ items }: Turn): Promise<void> {
    const pending = leadIn(items)
    // Where contexts are wanted only at the probes, the function still has to do at each turn what it would have done.
    const { input, output, change } =
      this.coming ?? (await this.call(this.write(pending), this.setting.capacity, false))
    this.losses.commit(change)
    const kept = this.setup.carries ? output : input
    const isFiller = ({ fixed }: Slot): boolean => fixed === this.goOn.fixed
    const slots = input.slots.at(-1) === this.goOn ? kept.slots.filter((slot) => !isFiller(slot)) : kept.slots
    this.held = joined({ ...kept, slots }, this.write(items.slice(pending.length)))
    this.coming = undefined
    this.turn++
  }

  close(): void {
    this.setup.release()
  }

  private write(items: Turn['items']): MessageArray {
    const written = this.writer.write(items)
    const blocks = written.flatMap((one) => this.text.note(one))
    this.losses.add(items, blocks)
    return { slots: written.flatMap(({ messages }) => messages.map((one) => this.pool.slotOf(one))), blocks }
  }

  private said(role: 'system' | 'user', content: string): MessageArray {
    const slots = [this.pool.slotOf(say(role, content))]
    return { slots, blocks: this.text.blocksOf(slots) }
  }

  private budgetFor(room: number): number {
    const { system = '', countTokens } = this.setting
    return room + countTokens(system)
  }

  private async call(added: MessageArray, room: number, probe: boolean): Promise<FunctionCall> {
    let input = joined(this.held, added)
    const lastRole = input.slots.at(-1)?.fixed.parts.role
    if (lastRole !== 'user' && lastRole !== 'tool') input = { ...input, slots: [...input.slots, this.goOn] }

    const calls = new ModelCalls(this.setting)
    const budget = this.budgetFor(room)
    const output = this.read(await this.run(input.slots, calls, { budget, probe }), input)
    const wentOnWithout = calls.refusal && calls.replies.length === 0
    if (wentOnWithout && (output.slots !== input.slots || this.tokensOf(output.blocks) > budget)) {
      throw new StrategyFailed(`The function went on after its model call was refused. ${calls.refusal}`)
    }
    return {
      input,
      output,
      change: { turn: this.turn, before: input.blocks, after: output.blocks, replies: calls.replies },
    }
  }

  private async run(
    slots: readonly Slot[],
    calls: ModelCalls,
    moment: Pick<FunctionContext, 'budget' | 'probe'>,
  ): Promise<unknown> {
    const { run, parameters, replay, endpoint } = this.setup
    const { prompt = COMPACTION_SYSTEM_PROMPT, summarizer: name = 'summarizer' } = this.setting
    try {
      return await (await endpoint).lend(calls, (address) =>
        run(this.pool.lend(slots), {
          countTokens: (what) => this.count(what),
          summarize: (messages, { maxTokens } = {}) => calls.answer(toSummaryRequest(listOf(messages), maxTokens)),
          model: { name, ...address },
          ...{ prompt, replay, parameters: { ...parameters }, ...moment },
        }),
      )
    } finally {
      this.pool.takeBack(slots)
      // The model's own failure says more than what the function made of it.
      await calls.settle()
    }
  }

  private read(returned: unknown, input: MessageArray): MessageArray {
    if (!Array.isArray(returned)) {
      const what = returned === undefined || returned === null ? 'nothing' : `a value of type ${typeof returned}`
      throw new StrategyFailed(`The function returned ${what}. It has to return an array of messages.`)
    }
    const slots = this.pool.slotsOf(returned, input.slots)
    if (slots === input.slots && !input.rejected) return input
    const stray = slots.findIndex(({ fixed: { message } }) => !isFields(message) || typeof message.role !== 'string')
    if (stray >= 0)
      throw new StrategyFailed(`The function returned something other than a message with a role, at index ${stray}.`)
    const fixed = slots.map((slot) => slot.fixed)
    const fault = faultInOrder(this.setup.format, fixed)
    // It quotes the function's own ids and roles.
    return { slots, blocks: this.text.blocksOf(slots), rejected: fault && excerptAround(fault, 500) }
  }

  /** No strategy's context has the system prompt or the pending message, so these are counted apart. */
  private historyIn(all: readonly string[], pending: readonly string[]): { blocks: string[]; otherTokens: number } {
    const { system, countTokens } = this.setting
    const blocks = all.slice()
    let otherTokens = 0
    for (const block of pending.toReversed()) {
      const at = blocks.lastIndexOf(block)
      if (at >= 0) otherTokens += this.tokensOf(blocks.splice(at, 1))
    }
    const [first = ''] = blocks
    if (!system || !first.startsWith('system: ') || !first.includes(system)) return { blocks, otherTokens }
    // Some functions put their summary into the system prompt.
    const content = first.slice('system: '.length).replace(system, '').trim()
    const rest = content ? [renderMessage({ role: 'system', content })] : []
    blocks.splice(0, 1, ...rest)
    return { blocks, otherTokens: otherTokens + countTokens(first) - this.tokensOf(rest) }
  }

  private count(what: unknown): number {
    const isMessage = (value: unknown): boolean => isFields(value) && typeof value.role === 'string'
    const messages = [what].flat()
    if (messages.every(isMessage))
      return this.tokensOf(this.text.blocksOf(messages.map((one) => this.pool.slotOf(one))))
    return this.setting.countTokens(typeof what === 'string' ? what : what === null ? '' : (JSON.stringify(what) ?? ''))
  }

  private tokensOf(blocks: readonly string[]): number {
    return sum(blocks.map((block) => this.setting.countTokens(block)))
  }
}

/** What the writer adds is valid after any valid array, so only an invalid one has to be checked again. */
function joined(first: MessageArray, second: MessageArray): MessageArray {
  if (second.slots.length === 0) return first
  return {
    slots: first.slots.concat(second.slots),
    blocks: first.blocks.concat(second.blocks),
    rejected: first.rejected,
  }
}

/** For a request that sets no limit. The cap on spending needs one, and a real API would not stop at a summary's usual size. */
const UNLIMITED_REPLY_TOKENS = 4096

/** The model calls made during one call of a function. */
class ModelCalls implements Answerer {
  readonly replies: string[] = []
  readonly countTokens: CountTokens
  /** Why the endpoint refused a request, if it did. */
  refusal: string | undefined
  private readonly underWay: Promise<unknown>[] = []
  private failure: { error: unknown } | undefined

  constructor(private readonly setting: Setting) {
    this.countTokens = setting.countTokens
  }

  answer({ maxTokens = UNLIMITED_REPLY_TOKENS, ...request }: SummaryRequest): Promise<string> {
    const { summarize, capacity, prompt = '', summaryTokens = SUMMARY_TOKENS } = this.setting
    const standIn = {
      system: '',
      text: holdsPrompt(request.text, prompt)
        ? fixedPartsOf(prompt).reduce((text, part) => text.replace(part, ''), request.text)
        : request.text,
      maxTokens: Math.min(maxTokens, summaryTokens, Math.ceil(capacity / 4)),
    }
    const reply = summarize({ ...request, maxTokens, standIn, essential: true })
    this.underWay.push(
      reply.then(
        (text) => this.replies.push(text),
        (error: unknown) => {
          this.failure ??= { error }
        },
      ),
    )
    return reply
  }

  turnedAway(reason: string): void {
    this.refusal ??= reason
  }

  /** Waits for the calls that the function did not wait for, and throws what any failed with, swallowed or not. */
  async settle(): Promise<void> {
    await Promise.all(this.underWay)
    if (this.failure) throw this.failure.error
  }
}
