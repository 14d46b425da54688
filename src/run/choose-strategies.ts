import { isPluginPath, type NamedStrategy, type StrategySettings } from '../settings/strategy-settings.js'
import { expandSweep } from '../settings/sweep.js'
import { defaultStrategiesOf } from '../store/migrations/runs.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { isStrategy } from '../strategies/plugins/load-plugin.js'
import { groupBy } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { describePlugin } from './execute/plugin-process.js'
import {
  type Choice,
  type DescribedSettings,
  type OpeningOptions,
  openingOptions,
  openStrategy,
} from './open-strategies.js'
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
  const described = await describe(choices, openingOptions(options))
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

async function describe(choices: readonly Choice[], options: OpeningOptions): Promise<DescribedSettings[]> {
  const plugins = choices.filter(isPortable).filter(({ use }) => isPluginPath(use))
  const described = new Map<Choice, DescribedSettings | undefined>()
  for (const ofOneFile of groupBy(plugins, ({ use }) => use).values()) {
    const settings = await describePlugin(ofOneFile, options)
    for (const [index, choice] of ofOneFile.entries()) described.set(choice, settings[index])
  }
  return Promise.all(choices.map(async (choice) => described.get(choice) ?? (await openStrategy(choice)).settings))
}

/** Another thread can open it. */
export function isPortable(choice: Choice): choice is NamedStrategy {
  return typeof choice.use === 'string'
}

function toChoices(choice: StrategyChoice): Choice[] {
  return typeof choice === 'object' && choice && !isStrategy(choice) ? expandSweep(choice) : [{ use: choice }]
}
