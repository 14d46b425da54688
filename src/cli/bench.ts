import { dirname } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { DEFAULT_STRATEGIES } from '../settings/strategy-settings.js'
import { readText } from '../support/files.js'
import { addRunFlags, addSettingFlags, configOf, type Flags, optionsOf, VERBOSE } from './flags.js'

const EVERYDAY = ['strategies', 'windows', 'limit', 'summarizer', 'reader', 'prompt', 'maxCost', 'out'] as const

export function benchCommand(): Command {
  const command = new Command('bench')
    .summary('compare context strategies on sessions')
    .description('Replays sessions through context strategies, and scores what each forgets and costs.')
    .argument('[paths...]', 'files or folders in any known format (default: the bundled dataset)')
  const strategies = `${DEFAULT_STRATEGIES.join(', ')}; full without a reader; recorded where a session has a compaction. Also: tail, ranked, restored, hybrid, mask, user-messages, none`
  const summarizer = 'a recording for the bundled data, else extractive'
  addSettingFlags(command, { groups: [], also: EVERYDAY, defaults: { strategies, summarizer } }).option(...VERBOSE)
  for (const option of command.options) option.helpGroup('Everyday:')
  return addRunFlags(command, { except: EVERYDAY, severalPrompts: true })
    .option('--shard <i/n>', 'run one share of the sessions; "report" merges the shares', shardFlag)
    .action(run)
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const files = [...new Set(flags.promptFiles)]
  const prompts = files.length > 1 ? files.map((name) => ({ name, text: readText(name, 'the prompt') })) : undefined
  const options = { ...optionsOf(paths, flags, await configOf(flags)), prompts }
  const { benchMatrix, matrixPlans } = await import('../api/bench.js')
  const { printEstimate, printRuns } = await import('./print-run.js')
  const { withTerminal } = await import('./terminal.js')
  const { expandMatrix } = await import('../run/expand-matrix.js')
  if (flags.estimate) return printEstimate(matrixPlans, options)
  const runs = await withTerminal(benchMatrix, options)
  const out = expandMatrix(options).length > 1 ? dirname(runs[0]?.dir ?? '') : undefined
  process.exitCode = await printRuns(runs, { out, verbose: flags.verbose })
}

function shardFlag(text: string): Flags['shard'] {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? []
  if (!count) throw new InvalidArgumentError('Write it as I/N, such as 1/4.')
  return { index: Number(index), count: Number(count) }
}
