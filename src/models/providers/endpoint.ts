import { unescape as percentDecode } from 'node:querystring'
import type { ModelSettings } from '../../settings/model-settings.js'
import { InputError } from '../../support/errors.js'

/** All that differs between services. No field is optional, so that a forgotten one is a type error. */
interface Provider {
  baseUrl: string
  baseUrlEnv: string
  /** Its SDK adds the headers in this variable to every request. */
  headersEnv: string
  keyEnvs: [usual: string, ...others: string[]]
  /** Whether a server at another address may need no key. */
  selfHosted: boolean
  takesTemperature: boolean
  /** The models known to think, which get room from their first call, and their default effort. Cache keys hold both. */
  thinking: { models: RegExp; effort: string | undefined }
  hasMessageBatches: boolean
  /** Its id in the table of prices. */
  priceList: string
}

const anthropic: Provider = {
  baseUrl: 'https://api.anthropic.com',
  baseUrlEnv: 'ANTHROPIC_BASE_URL',
  headersEnv: 'ANTHROPIC_CUSTOM_HEADERS',
  keyEnvs: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  selfHosted: false,
  takesTemperature: false,
  thinking: { models: /^claude-[a-z]+-([5-9]|\d\d)(-|$)/, effort: 'low' },
  hasMessageBatches: true,
  priceList: 'anthropic',
}

/** OpenAI, and every server that speaks its chat protocol. */
const openai: Provider = {
  baseUrl: 'https://api.openai.com/v1',
  baseUrlEnv: 'OPENAI_BASE_URL',
  headersEnv: 'OPENAI_CUSTOM_HEADERS',
  keyEnvs: ['OPENAI_API_KEY'],
  selfHosted: true,
  takesTemperature: true,
  thinking: { models: /^(o\d|gpt-[5-9])/, effort: undefined },
  hasMessageBatches: false,
  priceList: 'openai',
}

/** By the prefix of a SPEC. */
export const PROVIDERS = { anthropic, openai }

interface ParsedSpec {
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

const THINKING_TOKENS = 4000

/** One model on one server, with every default filled in. */
export interface Endpoint extends ParsedSpec {
  spec: string
  settings: ModelSettings
  /** Without credentials or a query, and so safe to show. */
  baseUrl: string
  temperature?: number
  effort?: string
  thinkingTokens: number
  /** The server that the provider's own variables are meant for, and not another that the config names. */
  isUsualServer: boolean
  /** None for another server, unless the config names one. */
  keyEnv?: string
  key?: string
  /** What was taken out of the base URL, in the form that both SDKs take. A null header is not sent. */
  urlOptions: { defaultHeaders: Record<string, string | null>; defaultQuery: Record<string, string> }
  secrets: string[]
}

export function resolveEndpoint(spec: string, settings: ModelSettings = {}): Endpoint {
  const { provider, model } = parseSpec(spec)
  const url = baseUrlOf(spec, settings)
  const { keyEnvs, headersEnv, takesTemperature, thinking, baseUrl, baseUrlEnv } = PROVIDERS[provider]
  const usual = process.env[baseUrlEnv]?.trim() || baseUrl
  const isUsualServer = URL.canParse(usual) && addressOf(new URL(usual)) === addressOf(url)
  const usualKeyEnv = keyEnvs.find((name) => process.env[name]?.trim()) ?? keyEnvs[0]
  const keyEnv = settings.apiKeyEnv ?? (isUsualServer ? usualKeyEnv : undefined)
  const key = (keyEnv && process.env[keyEnv]?.trim()) || undefined
  const customHeaders = headersIn(process.env[headersEnv])
  const login = url.username || url.password ? [url.username, url.password].map((part) => percentDecode(part)) : []
  const basic = Buffer.from(login.join(':')).toString('base64')
  const thinks = thinking.models.test(model)
  return {
    spec,
    provider,
    model,
    settings,
    baseUrl: addressOf(url),
    isUsualServer,
    temperature: takesTemperature ? settings.temperature : undefined,
    effort: settings.effort ?? (thinks ? thinking.effort : undefined),
    thinkingTokens: settings.thinkingTokens ?? (thinks ? THINKING_TOKENS : 0),
    keyEnv,
    key,
    urlOptions: {
      defaultHeaders: {
        ...(!isUsualServer && withheld(customHeaders, key)),
        ...(basic && { Authorization: `Basic ${basic}` }),
      },
      defaultQuery: Object.fromEntries(url.searchParams),
    },
    // Hiding a placeholder such as "x" would only garble the message.
    secrets: [key ?? '', basic, ...login, url.password, ...url.searchParams.values(), ...customHeaders.values()].filter(
      (text) => text.length > 3,
    ),
  }
}

function addressOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/+$/, '')
}

/** A `Name: value` on each line. */
function headersIn(text = ''): Map<string, string> {
  const lines = text.split('\n').filter((line) => line.includes(':'))
  return new Map(lines.map((line) => [line.split(':')[0]?.trim() ?? '', line.slice(line.indexOf(':') + 1).trim()]))
}

/** Neither SDK can be told to pass over its variable, so each of its headers is overridden. */
function withheld(headers: ReadonlyMap<string, string>, key = 'none'): Record<string, string | null> {
  const own = new Map([
    ['authorization', `Bearer ${key}`],
    ['x-api-key', key],
  ])
  const names = [...headers.keys()].filter((name) => name.toLowerCase() !== 'anthropic-version')
  return Object.fromEntries(names.map((name) => [name, own.get(name.toLowerCase()) ?? null]))
}

export function requireKey({ spec, provider, baseUrl, settings, key, keyEnv }: Endpoint): void {
  if (key && !/^[ -~]+$/.test(key)) {
    throw new InputError(`${spec}: ${keyEnv} holds a line break or another character that no key has. Set it again.`)
  }
  const { selfHosted, baseUrl: usualUrl, baseUrlEnv } = PROVIDERS[provider]
  const ownServer = selfHosted && baseUrl !== usualUrl
  if (key || !keyEnv || (ownServer && !settings.apiKeyEnv)) return
  const orLocal = selfHosted && !ownServer ? `, or set ${baseUrlEnv} to a server of your own` : ''
  throw new InputError(`${spec} needs a key. Set ${keyEnv}${orLocal}.`)
}

/** Servers quote keys back in their errors, whole or with the middle starred out. */
export function withoutSecrets(text: string, { secrets }: Endpoint): string {
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
    .replace(/[\w-]{1,40}\*{3,}[\w-]*/g, '[hidden]')
}
