import { isPluginPath, type NamedStrategy, type StrategySettings } from '../settings/strategy-settings.js'
import { expandSweep } from '../settings/sweep.js'
import { defaultStrategiesOf } from '../store/migrations/runs.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { isStrategy } from '../strategies/plugins/load-plugin.js'
import { InputError } from '../support/errors.js'
import { describeInThread } from './execute/plugin-threads.js'
import { type Choice, openingOptions, openStrategy } from './open-strategies.js'
import type { BenchOptions, StrategyChoice } from './options.js'
import { runToResume } from './run-to-resume.js'

/** A strategy of a plan. Each thread that plays it opens it from `choice`. */
export interface ChosenStrategy {
  settings: StrategySettings
  choice: Choice
  /** Of one that is not ours. */
  description?: string
}

/** By default `recorded` is among them; it takes part only where a session has a readable compaction. */
export async function chooseStrategies(options: BenchOptions): Promise<ChosenStrategy[]> {
  const defaults = defaultStrategiesOf(runToResume(options))
  // A reader would have to be paid for the whole history on every probe.
  const listed = options.strategies ?? [...defaults, ...(options.reader ? [] : ['full']), RECORDED]
  const choices = listed.flatMap(toChoices)
  const described =
    choices.every(isPortable) && choices.some(({ use }) => isPluginPath(use))
      ? await describeInThread({ choices, ...openingOptions(options) })
      : await Promise.all(choices.map(async (choice) => (await openStrategy(choice)).settings))
  const labels = described.map(({ label }) => label)
  const twice = described.find(({ label }, index) => labels.indexOf(label) < index)
  if (twice) {
    const cure = twice.sweep
      ? 'List each value once, and give two sweeps of one strategy a label each.'
      : 'Drop one, or give each a label in the config.'
    throw new InputError(`The strategy "${twice.label}" is listed twice. ${cure}`)
  }
  return described.map(({ description, ...settings }, index) => ({
    settings,
    description,
    choice: choices[index] as Choice,
  }))
}

/** Another thread can open it. */
export function isPortable(choice: Choice): choice is NamedStrategy {
  return typeof choice.use === 'string'
}

function toChoices(choice: StrategyChoice): Choice[] {
  return typeof choice === 'object' && choice && !isStrategy(choice) ? expandSweep(choice) : [{ use: choice }]
}
