import { unescape as percentDecode } from 'node:querystring'
import type { ModelSettings } from '../../settings/model-settings.js'
import { InputError } from '../../support/errors.js'
import { baseUrlOf, type ParsedSpec, PROVIDERS, parseSpec } from './spec.js'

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
  keyEnv: string
  key?: string
  /** What was taken out of the base URL, in the form that both SDKs take. */
  urlOptions: { defaultHeaders: Record<string, string>; defaultQuery: Record<string, string> }
  secrets: string[]
}

export function resolveEndpoint(spec: string, settings: ModelSettings = {}): Endpoint {
  const { provider, model } = parseSpec(spec)
  const url = baseUrlOf(spec, settings)
  const { keyEnvs, takesTemperature, thinking } = PROVIDERS[provider]
  const keyEnv = settings.apiKeyEnv ?? keyEnvs.find((name) => process.env[name]?.trim()) ?? keyEnvs[0]
  const key = process.env[keyEnv]?.trim() || undefined
  const login = url.username || url.password ? [url.username, url.password].map((part) => percentDecode(part)) : []
  const basic = Buffer.from(login.join(':')).toString('base64')
  const thinks = thinking.models.test(model)
  return {
    spec,
    provider,
    model,
    settings,
    baseUrl: url.origin + url.pathname.replace(/\/+$/, ''),
    temperature: takesTemperature ? settings.temperature : undefined,
    effort: settings.effort ?? (thinks ? thinking.effort : undefined),
    thinkingTokens: settings.thinkingTokens ?? (thinks ? THINKING_TOKENS : 0),
    keyEnv,
    key,
    urlOptions: {
      defaultHeaders: basic ? { Authorization: `Basic ${basic}` } : {},
      defaultQuery: Object.fromEntries(url.searchParams),
    },
    // Hiding a placeholder such as "x" would only garble the message.
    secrets: [key ?? '', basic, ...login, url.password, ...url.searchParams.values()].filter((text) => text.length > 3),
  }
}

export function requireKey({ spec, provider, baseUrl, settings, key, keyEnv }: Endpoint): void {
  if (key && !/^[ -~]+$/.test(key)) {
    throw new InputError(`${spec}: ${keyEnv} holds a line break or another character that no key has. Set it again.`)
  }
  const { selfHosted, baseUrl: usualUrl, baseUrlEnv } = PROVIDERS[provider]
  const ownServer = selfHosted && baseUrl !== usualUrl
  if (key || (ownServer && !settings.apiKeyEnv)) return
  const orLocal = selfHosted && !ownServer ? `, or set ${baseUrlEnv} to a server of your own` : ''
  throw new InputError(`${spec} needs a key. Set ${keyEnv}${orLocal}.`)
}

/** Servers quote keys back in their errors, whole or with the middle starred out. */
export function withoutSecrets(text: string, { secrets }: Endpoint): string {
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
    .replace(/[\w-]{1,40}\*{3,}[\w-]*/g, '[hidden]')
}
