// What runs and baselines of earlier releases lack, or meant otherwise.
import { type RunSettings, SETTINGS } from '../../settings/settings.js'
import { DEFAULT_STRATEGIES } from '../../settings/strategy-settings.js'

interface StoredRun {
  version: number
  settings: RunSettings
}

/** Settings as they were stored, with what the lack of a later one meant. */
export function upgradeSettings(stored: Partial<RunSettings>): Partial<RunSettings> {
  return { ...stored, promptCacheTtl: stored.promptCacheTtl ?? 'never', ...summarySize(stored) }
}

/** Before `shortSummaries`, every rolling summary was cut at 1,200 tokens, and a default parameter said so. */
function summarySize({ shortSummaries, strategies }: Partial<RunSettings>): Partial<RunSettings> {
  if (shortSummaries !== undefined) return {}
  const upgraded = strategies?.map((strategy) => {
    const { parameters = {}, overrides } = strategy
    const hadDefault = 'triggerShare' in parameters && parameters.summaryTokens === 1200 && !overrides?.summaryTokens
    return hadDefault ? { ...strategy, parameters: { ...parameters, summaryTokens: 0 } } : strategy
  })
  return { shortSummaries: true, strategies: upgraded }
}

export function storesFates({ version }: StoredRun): boolean {
  return version > 1
}

const EARLIER_DEFAULTS = ['compact', 'thrift', 'naive', 'tail', 'compact-rolling', 'ranked', 'steady']

/** An unfinished run goes on with the default strategies of its day. */
export function defaultStrategiesOf(resumed: StoredRun | undefined): string[] {
  const earlier = EARLIER_DEFAULTS.filter((name) => resumed?.version !== 1 || name !== 'steady')
  const hadThem = earlier.every((name) => resumed?.settings.strategies.some(({ label }) => label === name))
  return hadThem ? earlier : DEFAULT_STRATEGIES
}

/** What the command that began a run means for it today. It could not ask for short summaries, nor in version 1 for a lasting prompt cache. */
export function resumedSettings({ version, settings }: StoredRun, given: RunSettings): RunSettings {
  const isUnsaid = version === 1 && given.promptCacheTtl === SETTINGS.promptCacheTtl.default
  const { promptCacheTtl } = isUnsaid ? settings : given
  return { ...given, promptCacheTtl, shortSummaries: given.shortSummaries || settings.shortSummaries }
}
