import { aiSdk } from './ai-sdk.js'
import { anthropic } from './anthropic.js'
import type { FormatName, MessageFormat } from './message-format.js'
import { openai } from './openai.js'

export const MESSAGE_FORMATS: Readonly<Record<FormatName, MessageFormat>> = { openai, anthropic, 'ai-sdk': aiSdk }

export function isFormatName(name: unknown): name is FormatName {
  return typeof name === 'string' && Object.hasOwn(MESSAGE_FORMATS, name)
}
