import { isFormatName, MESSAGE_FORMATS } from '../messages/formats.js'
import type { FormatName } from '../messages/message-format.js'
import type { SteadyParameters } from '../strategies/steady/planner.js'
import { InputError } from '../support/errors.js'
import { type CountTokens, ENCODINGS, type TokenizerOptions } from '../text/tokenizer.js'
import { MOST_BREAKPOINTS } from './cache-breakpoints.js'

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

export function checkOptions(options: ContextManagerOptions | undefined): void {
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
