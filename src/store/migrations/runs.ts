// What runs and baselines of earlier releases lack, or meant otherwise.
import type { RunSettings } from '../../settings/command-settings.js'
import { SETTINGS } from '../../settings/settings.js'
import { DEFAULT_STRATEGIES } from '../../settings/strategy-settings.js'

interface StoredRun {
  version: number
  settings: RunSettings
}

/** Settings as they were stored, with what the lack of a later one meant. */
export function upgradeSettings(stored: Partial<RunSettings>): Partial<RunSettings> {
  return { ...stored, promptCacheTtl: stored.promptCacheTtl ?? 'never' }
}

export function storesFates({ version }: StoredRun): boolean {
  return version > 1
}

/** An unfinished run goes on with the default strategies of its day. */
export function defaultStrategiesOf(resumed: StoredRun | undefined): string[] {
  return DEFAULT_STRATEGIES.filter((name) => resumed?.version !== 1 || name !== 'steady')
}

/** What the command that began a run means for it today: in version 1 it could not say that the prompt cache never expires. */
export function resumedSettings({ version, settings }: StoredRun, given: RunSettings): RunSettings {
  const isUnsaid = version === 1 && given.promptCacheTtl === SETTINGS.promptCacheTtl.default
  return isUnsaid ? { ...given, promptCacheTtl: settings.promptCacheTtl } : given
}
