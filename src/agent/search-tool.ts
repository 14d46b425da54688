import type { FormatName } from '../messages/message-format.js'
import { fieldsOf } from '../support/fields.js'
import { argumentsOf } from '../support/json.js'

type Input = { query: string }
type InputSchema = {
  type: 'object'
  properties: { query: { type: 'string'; description: string } }
  required: string[]
  additionalProperties: false
}

/** A Standard Schema, which the AI SDK takes as it takes one of zod's. */
interface StandardSchema {
  '~standard': {
    version: 1
    vendor: string
    types?: { input: Input; output: Input }
    validate(value: unknown): { value: Input } | { issues: { message: string }[] }
    jsonSchema: { input(): InputSchema; output(): InputSchema }
  }
}

/** The search tool's definition in each format. */
export interface SearchTools {
  openai: { type: 'function'; function: { name: string; description: string; parameters: InputSchema } }
  anthropic: { name: string; description: string; input_schema: InputSchema }
  'ai-sdk': { description: string; inputSchema: StandardSchema }
}

const name = 'search_history'
const description =
  'Searches the earlier turns and tool results of this conversation that were left out or shortened to save room. Returns quotations, each with its turn and source. It matches words, not meanings.'
export const NO_QUERY = 'Give a query: { "query": "words to look for" }.'

export function searchToolFor<Format extends FormatName>(format: Format): SearchTools[Format] {
  const schema = (): InputSchema => ({
    type: 'object',
    properties: { query: { type: 'string', description: 'Words, names or paths that the passage probably has.' } },
    required: ['query'],
    additionalProperties: false,
  })
  const validate: StandardSchema['~standard']['validate'] = (value) => {
    const { query } = fieldsOf(value)
    return typeof query === 'string' ? { value: { query } } : { issues: [{ message: NO_QUERY }] }
  }
  const jsonSchema = { input: schema, output: schema }
  const tools: SearchTools = {
    openai: { type: 'function', function: { name, description, parameters: schema() } },
    anthropic: { name, description, input_schema: schema() },
    'ai-sdk': { description, inputSchema: { '~standard': { version: 1, vendor: 'bothways', validate, jsonSchema } } },
  }
  return tools[format]
}

/** From a call's arguments, which OpenAI gives as JSON, or from plain words. */
export function queryOf(input: unknown): string | undefined {
  const args = argumentsOf(input)
  const query = typeof args === 'object' ? fieldsOf(args).query : input
  return typeof query === 'string' && query.trim() ? query : undefined
}
