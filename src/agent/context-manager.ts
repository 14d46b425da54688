import { isFormatName, MESSAGE_FORMATS } from '../messages/formats.js'
import { type FormatName, type ProviderMessage, say } from '../messages/message-format.js'
import { whyRejected } from '../messages/why-rejected.js'
import type { SteadyParameters } from '../strategies/steady/planner.js'
import { steady } from '../strategies/steady/steady.js'
import { memoize, sum } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { isFields } from '../support/fields.js'
import { type CountTokens, ENCODINGS, loadTokenizer, type TokenizerOptions } from '../text/tokenizer.js'
import { MOST_BREAKPOINTS, withBreakpoints } from './cache-breakpoints.js'
import { type History, type PlannedRequest, planRequest } from './plan-request.js'
import { LEFT_OUT, type MessageReading, readMessage } from './reading.js'
import { RecentConversations } from './recent-conversations.js'
import { NO_QUERY, queryOf, type SearchTools, searchToolFor } from './search-tool.js'
import { splitAtCompaction } from './signed-blocks.js'

export interface ContextManagerOptions<Format extends FormatName = FormatName> {
  format: Format
  /** The most tokens that the returned messages take. Tool definitions and the reply come on top. */
  budget: number
  /** By default `cl100k_base`. */
  encoding?: TokenizerOptions['encoding']
  /** Counts a text in place of the tokenizer, which is then not loaded. */
  countTokens?: CountTokens
  /** What an image or a file counts as. By default 1,600. */
  attachmentTokens?: number
  /** The most of Anthropic's cache breakpoints that it adds. By default 2 for `anthropic`, else 0. */
  cacheBreakpoints?: number
  parameters?: Partial<SteadyParameters>
}

const NAMES = ['format', 'budget', 'encoding', 'countTokens', 'attachmentTokens', 'cacheBreakpoints', 'parameters']

function checkOptions(options: ContextManagerOptions | undefined): void {
  const given: Partial<ContextManagerOptions> = options ?? {}
  const stranger = Object.keys(given).find((name) => !NAMES.includes(name))
  if (stranger) throw new InputError(`contextManager has no option "${stranger}". It has: ${NAMES.join(', ')}.`)
  const demand = (name: keyof ContextManagerOptions, isRight: boolean, wanted: string): void => {
    const shown = typeof given[name] === 'string' ? `"${given[name]}"` : String(given[name] ?? 'missing')
    if (!isRight) throw new InputError(`The option "${name}" of contextManager is ${shown}. Give ${wanted}.`)
  }
  const { format, budget = 0, encoding, countTokens, attachmentTokens = 0, cacheBreakpoints = 0 } = given
  demand('format', isFormatName(format), `one of ${Object.keys(MESSAGE_FORMATS).join(', ')}`)
  demand('budget', Number.isFinite(budget) && budget >= 1, 'a number of tokens, such as 100000')
  demand('encoding', encoding === undefined || ENCODINGS.includes(encoding), ENCODINGS.join(' or '))
  demand(
    'countTokens',
    countTokens === undefined || (typeof countTokens === 'function' && Number.isFinite(countTokens('a'))),
    'a function from text to a number',
  )
  demand('attachmentTokens', Number.isFinite(attachmentTokens) && attachmentTokens >= 0, 'a number from 0 up')
  const most = format === 'openai' ? 0 : MOST_BREAKPOINTS
  const wanted = most === 0 ? 'none: OpenAI caches without them' : `a whole number from 0 to ${most}`
  demand(
    'cacheBreakpoints',
    Number.isInteger(cacheBreakpoints) && cacheBreakpoints >= 0 && cacheBreakpoints <= most,
    wanted,
  )
}

export interface ContextManager<Format extends FormatName = FormatName> {
  /** The whole history in, a valid request out. Neither the array nor any message in it is changed. */
  <Message>(messages: readonly Message[]): Promise<Message[]>
  /** The definition of `search_history`, to stand among your tools. `search` answers its calls. */
  readonly searchTool: SearchTools[Format]
  /** Quotes what best matches, of all that is left out of this history. `input` is a call's arguments, or words. */
  search(messages: readonly unknown[], input: unknown): Promise<string>
  /** The count that is held to the budget. */
  countTokens(messages: readonly unknown[]): number
}

const ATTACHMENT_TOKENS = 1600
/** Two notes of a gap, and the frames of the digest and the recall. */
const NOTES_RESERVED = 4
const MOST_COUNTS_KEPT = 5000
const SEARCH = { share: 0.15, mostTokens: 2000 }
const NO_MATCH = 'Nothing that was left out matches these words.'

/** Keeps an agent's history within a budget, by the strategy `steady`. The result depends on the history alone. */
export async function contextManager<Format extends FormatName>(
  options: ContextManagerOptions<Format>,
): Promise<ContextManager<Format>> {
  checkOptions(options)
  const { budget, encoding, attachmentTokens = ATTACHMENT_TOKENS } = options
  const { cacheBreakpoints = options.format === 'anthropic' ? 2 : 0 } = options
  const format = MESSAGE_FORMATS[options.format]
  const { parameters } = steady.with(options.parameters ?? {})
  const countTokens = memoize(options.countTokens ?? (await loadTokenizer({ encoding })), MOST_COUNTS_KEPT)
  const read = (message: ProviderMessage): MessageReading => readMessage(message, { countTokens, attachmentTokens })
  const tokensOf = (messages: readonly ProviderMessage[]): number => sum(messages.map((one) => read(one).tokens))
  const recent = new RecentConversations(read)
  const noteTokens = read(say('assistant', LEFT_OUT)).tokens

  function follow(all: readonly ProviderMessage[]): History {
    const start = all.findIndex(({ role }) => role !== 'system' && role !== 'developer')
    const system = start < 0 ? all : all.slice(0, start)
    const { compacted, compaction, messages } = splitAtCompaction(all.slice(system.length))
    const head = [...system, ...compaction]
    const headTokens = tokensOf(head)
    const room = Math.floor(budget - headTokens - NOTES_RESERVED * noteTokens)
    const capacity = Math.max(0, room)
    const { conversation, readings } = recent.follow(messages, { capacity, countTokens, parameters, noteTokens })
    const tokens = readings.reduce((total, reading) => total + reading.tokens, headTokens)
    return { system, compacted, head, messages, readings, conversation, tokens, room }
  }

  /** What a compaction stands for is sent too, for as long as there is room. */
  function untrimmed(all: readonly ProviderMessage[], { system, compacted, tokens }: History): PlannedRequest {
    let room = budget - tokens
    const hasRoom = compacted.every((message) => {
      room -= read(message).tokens
      return room >= 0
    })
    const messages = hasRoom ? all.slice() : all.toSpliced(system.length, compacted.length)
    return { messages, cacheAt: [messages.length - 1] }
  }

  async function manage<Message>(given: readonly Message[]): Promise<Message[]> {
    const all = asMessages(given)
    const history = follow(all)
    const { messages, cacheAt } =
      history.tokens <= budget ? untrimmed(all, history) : planRequest(history, format, budget)
    const fault = all.length > history.system.length ? whyRejected(format, messages) : undefined
    // The check of the whole history names the message by its place in the caller's array.
    if (fault) throw new InputError(`This is no valid ${format.name} request: ${whyRejected(format, all) ?? fault}.`)
    return withBreakpoints(format.name, messages, cacheAt.slice(0, cacheBreakpoints)) as Message[]
  }

  return Object.assign(manage, {
    searchTool: searchToolFor(options.format),
    countTokens: (messages: readonly unknown[]) => tokensOf(asMessages(messages)),
    async search(messages: readonly unknown[], input: unknown) {
      const { conversation } = follow(asMessages(messages))
      const query = queryOf(input)
      if (query === undefined) return NO_QUERY
      const room = Math.min(SEARCH.mostTokens, budget * SEARCH.share)
      return conversation.planner.search(query, room).blocks.join('') || NO_MATCH
    },
  })
}

function asMessages(given: readonly unknown[]): readonly ProviderMessage[] {
  if (!Array.isArray(given)) throw new InputError('The history is not an array. Give the list of messages itself.')
  const stranger = given.findIndex((message) => !isFields(message))
  if (stranger >= 0)
    throw new InputError(`messages[${stranger}] is not an object. Give each message a role and content.`)
  return given
}
