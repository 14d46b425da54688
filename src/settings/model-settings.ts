import { InputError } from '../support/errors.js'
import { oneOrMore, text, tokenCount, type ValueType } from './value-types.js'

const FILES = /^\s*files:\s*(?=\S)/i
const RECORDED = 'recorded:'

/** As a summarizer, the stand-in for a model. */
export const EXTRACTIVE = 'extractive'

/** As a judge, it leaves fates to the rules. */
export const NO_JUDGE = 'none'

/** The folder of a `files:DIR` model. Nothing for any other. */
export function folderOf(spec: string): string | undefined {
  return FILES.test(spec) ? spec.replace(FILES, '').trim() : undefined
}

/** How a run's settings name a summarizer that is only a recording of this model, and is never called. */
export function recordedSpec(model: string): string {
  return RECORDED + model
}

export function isRecorded(spec: string): boolean {
  return spec.startsWith(RECORDED)
}

/** Who wrote the replies, recorded or not. */
export function modelName(spec: string): string {
  return isRecorded(spec) ? spec.slice(RECORDED.length) : spec
}

/** US dollars for a million tokens. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

/** What the config can say of one model. */
export interface ModelSettings {
  baseUrl?: string
  /** The variable that holds its key. The provider's usual one serves only the usual server. */
  apiKeyEnv?: string
  /** For `openai:` models only. */
  temperature?: number
  effort?: string
  /** Added to each reply's allowance. */
  thinkingTokens?: number
  price?: Price
}

/** In a config, the folder of `files:DIR` is found from the config's. */
export const modelSpec: ValueType<string> = {
  ...text,
  fromConfig(spec, beside) {
    const folder = folderOf(spec)
    return folder ? `files:${beside(folder)}` : spec
  },
}

/** In a config, a list of models makes a run for each. */
export const modelOrList: ValueType<string> = {
  ...text,
  configSchema: (z) => oneOrMore(z, text.schema(z)),
  fromConfig(given: string | string[], beside) {
    const locate = (spec: string) => modelSpec.fromConfig?.(spec, beside)
    return (Array.isArray(given) ? given.map(locate) : locate(given)) as string
  },
}

const SHAPE_A_RESULT = ['temperature', 'effort', 'thinkingTokens', 'price']

/** By SPEC. Its flag sets prices alone. */
export const modelSettings: ValueType<Record<string, ModelSettings>> = {
  schema: (z) => z.record(z.string(), z.looseObject({})),
  configSchema(z) {
    const amount = z.number().min(0)
    const price = { input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() }
    const settings = z.strictObject({
      baseUrl: z.string(),
      apiKeyEnv: z.string().describe('The name of the variable that holds its key'),
      temperature: amount.describe('For openai: models only'),
      effort: z.string(),
      thinkingTokens: tokenCount(0).configSchema(z).describe("Added to each reply's allowance"),
      price: z.strictObject(price).describe('US dollars for a million tokens'),
    })
    return z.record(z.string().min(1), settings.partial()).describe('Settings by model')
  },
  fromFlag(given, earlier) {
    const [, spec, input, output] = /^(.+)=\s*(\d*\.?\d+)\s*,\s*(\d*\.?\d+)$/.exec(given) ?? []
    if (!spec) throw new InputError('Write SPEC=IN,OUT, such as openai:my-model=0.5,1.5.')
    return { ...earlier, [spec]: { price: { input: Number(input), output: Number(output) } } }
  },
}

/** Each model's settings from `under`, with those from `over` laid on them. */
export function mergeModelSettings(
  under: Record<string, ModelSettings> = {},
  over: Record<string, ModelSettings> = {},
): Record<string, ModelSettings> {
  return Object.fromEntries(Object.keys({ ...under, ...over }).map((spec) => [spec, { ...under[spec], ...over[spec] }]))
}

/** What a run or a baseline may say of its models: never where one is served, or with what key. */
export function storedModelSettings(models: Record<string, ModelSettings> = {}): Record<string, ModelSettings> {
  const stored = Object.entries(models).map(([spec, all]) => {
    const entries = Object.entries(all ?? {}).filter(([name]) => SHAPE_A_RESULT.includes(name))
    return [spec, entries] as const
  })
  return Object.fromEntries(stored.flatMap(([spec, all]) => (all.length > 0 ? [[spec, Object.fromEntries(all)]] : [])))
}
