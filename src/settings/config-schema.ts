import { z } from 'zod'
import { ENCODINGS, TOKENIZERS } from '../tokens/tokenizer.js'

const CONFIG_VERSION = 1

const oneOrMore = <T extends z.ZodType>(item: T) => z.union([item, z.array(item).min(1)])
const spec = z.string().min(1).describe('anthropic:MODEL or openai:MODEL')
const amount = z.number().min(0)
const whole = (least: number) => z.int().min(least)

const strategy = z.union([
  z.string().min(1).describe("A built-in strategy's name, or a plugin's path"),
  z.strictObject({
    use: z.string().min(1).describe("A built-in strategy's name, or a plugin's path"),
    label: z.string().min(1).optional().describe('Its name in the results'),
    parameters: z.record(z.string(), z.union([z.number(), z.string(), z.boolean()])).optional(),
  }),
])

const modelSettings = z.strictObject({
  baseUrl: z.string().optional(),
  apiKeyEnv: z.string().optional().describe('The name of the variable that holds its key'),
  temperature: amount.optional().describe('For openai: models only'),
  effort: z.string().optional(),
  thinkingTokens: whole(0).optional().describe("Added to each reply's allowance"),
  price: z
    .strictObject({ input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() })
    .optional()
    .describe('US dollars for a million tokens'),
})

/** Each key does what the flag of that name does. Paths are relative to the file. */
export const configSchema = z
  .strictObject({
    version: z.literal(CONFIG_VERSION),
    paths: oneOrMore(z.string().min(1)).describe('Files or folders of sessions'),
    limit: whole(1),
    probes: z.string(),
    plant: whole(0),
    probeWriter: spec,
    redact: z.boolean(),
    seed: whole(0),
    strategies: oneOrMore(strategy),
    windows: oneOrMore(whole(1)),
    outputReserve: whole(0),
    prompt: z.string().describe('The file of the compaction prompt'),
    repeats: whole(1),
    tokenizer: z.enum(TOKENIZERS),
    encoding: z.enum(ENCODINGS),
    model: oneOrMore(spec).describe('Summarizer and reader in one. A list makes a run for each'),
    summarizer: oneOrMore(spec).describe('A list makes a run for each'),
    reader: oneOrMore(spec).describe('A list makes a run for each'),
    judges: z.union([spec, z.array(spec)]),
    priceAs: spec,
    models: z.record(spec, modelSettings).describe('Settings by model'),
    batch: z.boolean(),
    maxCost: amount,
    concurrency: whole(1),
    retries: whole(0),
    timeout: z.number().positive(),
    cacheDir: z.union([z.string(), z.literal(false)]).describe('false turns the cache off'),
    cacheOnly: z.boolean(),
    out: z.string(),
  })
  .partial()
  .meta({ title: 'bothways config' })
