import { EXTRACTIVE } from '../models/extractive.js'
import type { StrategyChoice } from '../run/options.js'
import { pickStored } from '../settings/command-settings.js'
import { mergeModelSettings } from '../settings/model-settings.js'
import { asChosen, isCommand } from '../settings/strategy-settings.js'
import { InputError } from '../support/errors.js'
import type { Stored } from './baseline-file.js'
import type { GateOptions } from './options.js'

/**
 * Fills what the options leave open from a baseline. Never a model, which only the caller may name, and never the
 * prompt's text or a default parameter, since changes to those are what the baseline is there to catch.
 */
export function inheritSettings<T extends GateOptions>(options: T, { scores, sources }: Stored): T {
  const stored = sources?.strategies ?? scores.settings.strategies.map(asChosen)
  const byLabel = (choice: StrategyChoice): StrategyChoice =>
    stored.find(({ label, use }) => label === choice && label !== use) ?? choice
  const strategies = options.strategies?.map(byLabel) ?? stored
  // Whoever can edit a baseline must not thereby choose what runs on this machine.
  const command = stored.find((one) => isCommand(one.use) && strategies.includes(one))
  if (command) {
    const cure =
      command.label === command.use
        ? 'with --strategies, or in a config'
        : `in a config, with the label "${command.label}"`
    throw new InputError(
      `${scores.name} was made with "${command.use}", and a stored run or baseline never starts a program. Name it yourself ${cure}.`,
    )
  }
  const inherited: GateOptions = {
    ...pickStored(scores.settings, (rule) => rule.inherited),
    // The stand-in is no model, and the size of its summaries says nothing of a model's.
    ...(scores.settings.summarizer === EXTRACTIVE && { summarizer: EXTRACTIVE, shortSummaries: undefined }),
    paths: options.sessions ? undefined : sources?.paths,
    probes: sources?.probes,
    promptFile: options.prompt === undefined ? sources?.promptFile : undefined,
  }
  return {
    ...options,
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => options[name as keyof T] === undefined)),
    strategies,
    models: mergeModelSettings(scores.settings.models, options.models),
  }
}
