import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { ModelRequest, Spend } from '../src/models/model.js'
import { type ModelsOptions, openModels } from '../src/models/open-models.js'
import type { Scripted, ServerOptions } from './loopback-server.js'
import { scratch } from './run-cli.js'
import { serve } from './serve.js'

export const CLAUDE = 'anthropic:claude-haiku-4-5'
export const LOCAL = 'openai:small:1b'

/** A loopback server and a temporary folder, both gone when the test ends. */
export async function setUp(serverOptions: ServerOptions = {}) {
  const server = await serve({ reply: undefined, ...serverOptions })
  const folder = scratch()
  const spends: Spend[] = []
  const warnings: string[] = []
  const cacheDir = join(folder, 'cache')
  const runDir = join(folder, 'run')
  const open = (options: Partial<ModelsOptions> = {}) =>
    openModels({
      cacheDir,
      runDir,
      concurrency: 4,
      retries: 1,
      timeoutSeconds: 60,
      onSpend: (spend) => spends.push(spend),
      warn: (message) => warnings.push(message),
      ...options,
    })
  const files = () =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile())
  return { server, open, spends, warnings, cacheDir, runDir, files }
}

export function request(text = 'Where?', rest: Partial<ModelRequest> = {}): ModelRequest {
  return { system: '', text, maxTokens: 100, promptTokens: Math.ceil(text.length / 4), repeat: 0, ...rest }
}

/** Gives these replies in turn, and the last one from then on. */
export function inTurn(...replies: (string | Scripted)[]): ServerOptions {
  return { reply: () => (replies.length > 1 ? replies.shift() : replies[0]) ?? '' }
}

/** The reply or the error, whichever comes. */
export const outcomeOf = (reply: Promise<unknown>) => reply.catch((error) => error)
