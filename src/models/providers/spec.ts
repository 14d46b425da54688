import { folderOf, type ModelSettings } from '../../settings/model-settings.js'
import { InputError } from '../../support/errors.js'
import { anthropic } from './anthropic.js'
import type { Client } from './completion.js'
import type { Endpoint } from './endpoint.js'
import { openai } from './openai.js'

/** All that differs between services. No field is optional, so that a forgotten one is a type error. */
export interface Provider {
  baseUrl: string
  baseUrlEnv: string
  keyEnvs: [usual: string, ...others: string[]]
  /** Whether a server at another address may need no key. */
  selfHosted: boolean
  takesTemperature: boolean
  /** The models known to think, which get room from their first call, and their default effort. Cache keys hold both. */
  thinking: { models: RegExp; effort: string | undefined }
  hasMessageBatches: boolean
  /** Its id in the table of prices. */
  priceList: string
  openClient(endpoint: Endpoint, timeoutMs: number): Promise<Client>
}

/** By the prefix of a SPEC. */
export const PROVIDERS = { anthropic, openai } satisfies Record<string, Provider>

export interface ParsedSpec {
  provider: keyof typeof PROVIDERS
  model: string
}

/** Splits at the first colon only: Ollama's model names hold one of their own. */
export function splitSpec(spec: string): ParsedSpec | undefined {
  const [prefix = '', ...rest] = spec.split(':')
  const provider = prefix.trim().toLowerCase() as ParsedSpec['provider']
  const model = rest.join(':').trim()
  return model && Object.hasOwn(PROVIDERS, provider) ? { provider, model } : undefined
}

export function parseSpec(spec: string): ParsedSpec {
  const parsed = splitSpec(spec)
  if (parsed) return parsed
  const forms = Object.keys(PROVIDERS).map((name) => `${name}:MODEL`)
  throw new InputError(
    `"${spec}" does not name a model. Write ${forms.join(', or ')} (also for Ollama, llama.cpp and vLLM, with OPENAI_BASE_URL set), or files:DIR to answer through files.`,
  )
}

/** The result may hold credentials, so it must not be shown or stored. */
export function baseUrlOf(spec: string, settings?: ModelSettings): URL {
  const { baseUrl, baseUrlEnv } = PROVIDERS[parseSpec(spec).provider]
  const text = settings?.baseUrl?.trim() || process.env[baseUrlEnv]?.trim() || baseUrl
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text)
  const source = settings?.baseUrl ? 'its baseUrl in the config' : baseUrlEnv
  throw new InputError(`${spec}: ${source} is not a web address. Write it in full, like ${baseUrl}.`)
}

/** Whether what is sent to this model leaves the machine. */
export function isRemote(spec: string, settings?: ModelSettings): boolean {
  if (folderOf(spec)) return false
  return !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(baseUrlOf(spec, settings).hostname)
}
