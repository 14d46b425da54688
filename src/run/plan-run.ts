import { join } from 'node:path'
import { COMPACTION_SYSTEM_PROMPT } from '../core/index.js'
import { priceOf } from '../models/prices.js'
import { PROVIDERS, parseSpec, resolveEndpoint } from '../models/providers/endpoint.js'
import { EXTRACTIVE, folderOf, NO_JUDGE } from '../settings/model-settings.js'
import { type RunSettings, toRunSettings, withDefaults } from '../settings/settings.js'
import { type Arm, toArm } from '../store/arm.js'
import { type Manifest, RUN_VERSION, SCORER, serverHash } from '../store/manifest.js'
import { RECORDED, replaysRealCompactions } from '../strategies/built-in/recorded.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { sha256 } from '../support/hash.js'
import { type ChosenStrategy, chooseStrategies } from './choose-strategies.js'
import { modelsOf } from './named-models.js'
import { type BenchOptions, checkOptions } from './options.js'
import { type PreparedData, prepareData } from './prepare-data.js'
import { recordedSummaries } from './recorded-summaries.js'
import { runToResume } from './run-to-resume.js'

/** A run whose settings and data have all been checked. Nothing has been called or written yet. */
export interface RunPlan {
  options: BenchOptions
  manifest: Manifest
  strategies: ChosenStrategy[]
  data: PreparedData
  /** For a caller that reports no fates: the judges mark replies, and are not paid to read summaries. */
  skipsFateJudges?: boolean
  /** The file of a summarizer that is nothing but a recording. */
  recordedSummaries?: string
}

/** Runs on the same data pass on the first plan's `data`, so that it is read, mined and hashed once. */
export async function planRun(options: BenchOptions, prepared?: PreparedData): Promise<RunPlan> {
  checkOptions(options)
  let strategies = await chooseStrategies(options)
  const given = settingsOf(options)
  const data = prepared ?? (await prepareData(options))
  if (!data.anyRealCompaction) {
    const others = strategies.filter(({ settings }) => !replaysRealCompactions(settings))
    const name = strategies.find(({ settings }) => replaysRealCompactions(settings))?.settings.use
    const message = `"${name}" needs a session with a readable compaction, and there is none.`
    if (others.length === 0) throw new InputError(`${message} Choose another strategy.`)
    if (options.strategies && others.length < strategies.length) data.warn(message)
    strategies = others
  }
  given.strategies = strategies.map((one) => one.settings)

  const prompt = tidyPrompt(options.prompt ?? COMPACTION_SYSTEM_PROMPT)
  // A run that began with the extractive summarizer has to end with it.
  const mayUseRecording = options.summarizer === undefined && runToResume(options)?.settings.summarizer !== EXTRACTIVE
  const recorded = mayUseRecording
    ? await recordedSummaries(options, { settings: given, prompt, strategies, data })
    : undefined
  const settings = recorded?.settings ?? given
  const manifest: Manifest = {
    version: RUN_VERSION,
    scorer: SCORER,
    createdAt: new Date().toISOString(),
    settings,
    prompt,
    promptHash: sha256(prompt),
    label: options.label,
    dataHash: sha256(JSON.stringify(data.listed, ['id', 'hash', 'probes'])),
    sessions: data.listed,
    skipped: data.skipped,
    redacted: data.redacted,
    sharedHistory: data.sharedHistory,
    arms: armsOf(settings),
    neverCompacted: !data.anyRealCompaction,
    descriptions: Object.fromEntries(strategies.map((one) => [one.settings.label, one.description])),
    agentPrice: agentPrice(settings),
    servers: Object.fromEntries(modelsOf(settings).map(([spec]) => [spec, serverOf(spec, options)])),
    compactedOnly: options.compactedOnly,
    shard: options.shard,
  }
  return { options, manifest, strategies, data, recordedSummaries: recorded?.file }
}

/** Plans for runs that differ in anything but their data. */
export async function planRuns(all: readonly BenchOptions[]): Promise<RunPlan[]> {
  const plans: RunPlan[] = []
  for (const options of all) plans.push(await planRun(options, plans[0]?.data))
  return plans
}

/** The plan, with its results in a subfolder of `dir`. */
export function inFolder(plan: RunPlan, dir: string | undefined, name: string): RunPlan {
  return { ...plan, options: { ...plan.options, out: dir && join(dir, name) } }
}

/** An editor's line endings and final line break are no change to a prompt. */
export function tidyPrompt(prompt: string): string {
  return prompt.replaceAll('\r\n', '\n').trim()
}

function settingsOf(given: BenchOptions): RunSettings {
  const options = withDefaults(given)
  const specs = unique([...modelsOf(options).map(([spec]) => spec), ...(options.priceAs ? [options.priceAs] : [])])
  for (const spec of specs) if (!folderOf(spec)) parseSpec(spec)
  return toRunSettings({
    ...options,
    strategies: [],
    windows: unique(options.windows).sort((a, b) => a - b),
    judges: unique(options.judges).filter((judge) => judge !== NO_JUDGE),
    models: Object.fromEntries(specs.map((spec) => [spec, options.models[spec] ?? {}])),
  })
}

function serverOf(spec: string, { models }: BenchOptions): string {
  return serverHash(folderOf(spec) ?? resolveEndpoint(spec, models?.[spec]).baseUrl)
}

function armsOf({ strategies, windows }: RunSettings): Arm[] {
  const others = strategies.filter((one) => !replaysRealCompactions(one))
  const windowed = windows.flatMap((window) => others.map(({ label }) => toArm(label, { kind: 'window', window })))
  const real = strategies.filter(replaysRealCompactions).map(({ label }) => toArm(label, { kind: 'recorded' }))
  if (!strategies.some(({ use }) => use === RECORDED)) return [...windowed, ...real]
  const matched = others.filter((one) => !one.ignoresWindow).map(({ label }) => toArm(label, { kind: 'matched' }))
  return [...windowed, ...real, ...matched]
}

function agentPrice({ priceAs, reader, summarizer, models }: RunSettings): Manifest['agentPrice'] {
  const spec = priceAs ?? reader ?? summarizer
  // A model that is only priced is on no server of the user's.
  const baseUrl = priceAs && PROVIDERS[parseSpec(priceAs).provider].baseUrl
  const price = priceOf(spec, { ...models[spec], baseUrl })
  if (!price && priceAs)
    throw new InputError(`--price-as: the price of ${spec} is not known. Add --price ${spec}=IN,OUT.`)
  if (!price) return undefined
  const { input, cacheRead, cacheWrite } = price
  return { input, cacheRead, cacheWrite }
}
