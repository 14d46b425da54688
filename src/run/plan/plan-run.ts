import { COMPACTION_SYSTEM_PROMPT } from '../../core/index.js'
import { CACHE_READ_FACTOR, CACHE_WRITE_FACTOR, priceOf } from '../../models/cost/prices.js'
import { EXTRACTIVE } from '../../models/extractive/extractive.js'
import { resolveEndpoint } from '../../models/providers/endpoint.js'
import { parseSpec } from '../../models/providers/spec.js'
import { type Arm, toArm } from '../../store/arm.js'
import { isInShard, type Manifest, RUN_VERSION, type RunSettings } from '../../store/manifest.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import type { Strategy } from '../../strategies/strategy.js'
import { unique } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { sha256 } from '../../support/hash.js'
import { type CountTokens, loadTokenizer } from '../../tokens/tokenizer.js'
import { DEFAULTS } from '../defaults.js'
import { modelsOf } from '../named-models.js'
import type { BenchOptions } from '../options.js'
import { checkOptions } from './check-options.js'
import { type ChosenStrategy, chooseStrategies } from './choose-strategies.js'
import { prepareSessions } from './prepare-sessions.js'
import type { SessionSpool } from './session-spool.js'

/** A run whose settings and data have all been checked. Nothing has been called or written yet. */
export interface RunPlan {
  manifest: Manifest
  /** By label. */
  strategies: Map<string, Strategy>
  sessions: SessionSpool
  count: CountTokens
}

export async function planRun(options: BenchOptions, sessions: SessionSpool): Promise<RunPlan> {
  checkOptions(options)
  const chosen = await chooseStrategies(options)
  const settings = settingsOf(options, chosen)
  const count = await loadTokenizer(settings)

  const listed: Manifest['sessions'] = []
  let anyRecorded = false
  for await (const session of prepareSessions(options, count)) {
    const json = JSON.stringify(session)
    if (isInShard(listed.length, options.shard)) sessions.add(json)
    listed.push({ id: session.id, hash: sha256(json).slice(0, 16), probes: session.probes?.length ?? 0 })
    anyRecorded ||= hasReadableCompaction(session)
  }
  if (!anyRecorded) {
    settings.strategies = settings.strategies.filter(({ use }) => use !== RECORDED)
    const message = `"${RECORDED}" needs a session with a readable compaction, and there is none.`
    if (settings.strategies.length === 0) throw new InputError(`${message} Choose another strategy.`)
    if (options.strategies && settings.strategies.length < chosen.length) options.onWarning?.(message)
  }

  const strategies = new Map(chosen.map(({ settings: { label }, strategy }) => [label, strategy]))
  const prompt = tidyPrompt(options.prompt ?? COMPACTION_SYSTEM_PROMPT)
  const manifest: Manifest = {
    version: RUN_VERSION,
    createdAt: new Date().toISOString(),
    settings,
    prompt,
    promptHash: sha256(prompt),
    dataHash: sha256(JSON.stringify(listed)),
    sessions: listed,
    arms: armsOf(settings, strategies),
    agentPrice: agentPrice(settings),
    servers: Object.fromEntries(modelsOf(settings).map(([spec]) => [spec, serverHash(spec, options)])),
    shard: options.shard,
  }
  return { manifest, strategies, sessions, count }
}

/** An editor's line endings and final line break are no change to a prompt. */
export function tidyPrompt(prompt: string): string {
  return prompt.replaceAll('\r\n', '\n').trim()
}

export function hasReadableCompaction({ compactions }: { compactions?: { summary?: string }[] }): boolean {
  return compactions?.some(({ summary }) => summary?.trim()) ?? false
}

function settingsOf(options: BenchOptions, chosen: readonly ChosenStrategy[]): RunSettings {
  const { summarizer = EXTRACTIVE, reader, probeWriter, priceAs, limit } = options
  const roles = { summarizer, reader, judges: unique(options.judges ?? []), probeWriter }
  const specs = unique([...modelsOf(roles).map(([spec]) => spec), ...(priceAs ? [priceAs] : [])])
  const models = specs.flatMap((spec) => {
    parseSpec(spec)
    // Where a model is served, and with what key, is not stored: an address can hold credentials.
    const { baseUrl: _url, apiKeyEnv: _key, ...shaping } = options.models?.[spec] ?? {}
    return Object.keys(shaping).length > 0 ? [[spec, shaping] as const] : []
  })
  return {
    strategies: chosen.map(({ settings }) => settings),
    windows: unique(options.windows ?? [DEFAULTS.window]).sort((a, b) => a - b),
    outputReserve: options.outputReserve ?? DEFAULTS.outputReserve,
    ...roles,
    priceAs,
    models: Object.fromEntries(models),
    repeats: options.repeats ?? DEFAULTS.repeats,
    seed: options.seed ?? DEFAULTS.seed,
    plant: options.plant ?? 0,
    limit,
    redact: options.redact ?? false,
    tokenizer: options.tokenizer ?? 'gpt-tokenizer',
    encoding: options.encoding ?? 'cl100k_base',
  }
}

function serverHash(spec: string, { models }: BenchOptions): string {
  return sha256(resolveEndpoint(spec, models?.[spec]).baseUrl).slice(0, 16)
}

function armsOf(settings: RunSettings, strategies: ReadonlyMap<string, Strategy>): Arm[] {
  const labels = settings.strategies.map(({ label }) => label)
  const others = labels.filter((label) => label !== RECORDED)
  const windowed = settings.windows.flatMap((window) =>
    others.map((strategy) => toArm(strategy, { kind: 'window', window })),
  )
  if (!labels.includes(RECORDED)) return windowed
  const budgeted = others.filter((label) => !strategies.get(label)?.ignoresWindow)
  return [
    ...windowed,
    toArm(RECORDED, { kind: 'recorded' }),
    ...budgeted.map((label) => toArm(label, { kind: 'matched' })),
  ]
}

function agentPrice({ priceAs, reader, summarizer, models }: RunSettings): Manifest['agentPrice'] {
  const spec = priceAs ?? reader ?? summarizer
  const price = priceOf(spec, models[spec])
  if (!price && priceAs)
    throw new InputError(`--price-as: the price of ${spec} is not known. Add --price ${spec}=IN,OUT.`)
  if (!price) return undefined
  const { input, cacheRead = input * CACHE_READ_FACTOR, cacheWrite = input * CACHE_WRITE_FACTOR } = price
  return { input, cacheRead, cacheWrite }
}
