import { InputError } from '../../support/errors.js'
import type { ModelSettings } from '../model.js'

export const PROVIDERS = {
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    baseUrlEnv: 'ANTHROPIC_BASE_URL',
    keyEnvs: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  },
  openai: { baseUrl: 'https://api.openai.com/v1', baseUrlEnv: 'OPENAI_BASE_URL', keyEnvs: ['OPENAI_API_KEY'] },
} as const

export interface ParsedSpec {
  provider: keyof typeof PROVIDERS
  model: string
}

/** Splits at the first colon only: Ollama's model names hold one of their own. */
export function parseSpec(spec: string): ParsedSpec {
  const [prefix = '', ...rest] = spec.split(':')
  const provider = prefix.trim().toLowerCase()
  const model = rest.join(':').trim()
  if (model && (provider === 'anthropic' || provider === 'openai')) return { provider, model }
  throw new InputError(
    `"${spec}" does not name a model. Write anthropic:MODEL, or openai:MODEL (also for Ollama, llama.cpp and vLLM, with OPENAI_BASE_URL set).`,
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
  return !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(baseUrlOf(spec, settings).hostname)
}
