import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { holdsSecret } from '../privacy/scan-text.js'
import type { StrategyChoice } from '../run/options.js'
import { EXTRACTIVE, mergeModelSettings } from '../settings/model-settings.js'
import { pickStored } from '../settings/settings.js'
import { asChosen, isCommand, isPluginPath } from '../settings/strategy-settings.js'
import { InputError } from '../support/errors.js'
import { readText } from '../support/files.js'
import { baselineFile, type Stored } from './baseline-file.js'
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
  const code = stored.find((one) => (isCommand(one.use) || isPluginPath(one.use)) && strategies.includes(one))
  if (code) {
    const cure = `with --strategies, or in a config with the label "${code.label}"`
    throw new InputError(
      `${scores.name} was made with "${code.use}", and a stored run or baseline never starts a program or a plugin. Name it yourself ${cure}.`,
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
  // A stored price of nothing would lift the caller's cap.
  const models = Object.entries(scores.settings.models).map(([spec, { price, ...rest }]) => [
    spec,
    price && options.maxCost === undefined ? { ...rest, price } : rest,
  ])
  if (!options.promptFile && inherited.promptFile) checkFile(inherited.promptFile, '--prompt', scores.name)
  if (!options.probes && inherited.probes) checkFile(inherited.probes, '--probes', scores.name)
  return {
    ...options,
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => options[name as keyof T] === undefined)),
    strategies,
    models: mergeModelSettings(Object.fromEntries(models), options.models),
  }
}

/**
 * A gate goes on only with the data that its baseline has the hashes of. An update takes whatever it finds, so there
 * the baseline may name only what lies in the project.
 */
export function checkDataIsInProject(given: GateOptions, { scores, sources }: Stored): void {
  const paths = given.paths || given.sessions ? [] : (sources?.paths ?? [])
  const outside = paths.find((path) => !isInProject(path, scores.name))
  if (outside === undefined) return
  throw new InputError(
    `${scores.name} was made from ${outside}, which lies outside the project. Name the data yourself to read it again.`,
  )
}

/** A prompt goes to a model and into the next baseline, and an error quotes what is no sheet of probes. */
function checkFile(file: string, flag: '--prompt' | '--probes', baseline: string): void {
  const refuse = (why: string): never => {
    throw new InputError(`${baseline} names ${file}, which ${why}. To use it, name it yourself with ${flag}.`)
  }
  if (!isInProject(file, baseline)) refuse('lies outside the project')
  if (basename(realPath(file)).startsWith('.') || realPath(file).split(sep).includes('.git')) refuse('is hidden')
  if (flag === '--prompt' && holdsSecret(readText(file, 'the prompt'))) refuse('seems to hold a secret')
}

/** The project is the working folder and the baseline's repository; without either, the folder around the baseline. */
function isInProject(path: string, baseline: string): boolean {
  const [here, folder] = [realPath('.'), realPath(dirname(baselineFile(baseline)))]
  const around = repositoryOf(folder) ?? (isWithin(here, folder) ? here : dirname(folder))
  return [here, around].some((root) => isWithin(root, realPath(path)))
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

function isWithin(root: string, path: string): boolean {
  const steps = relative(root, path)
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps)
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path)
}
