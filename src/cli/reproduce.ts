import { Command } from 'commander'
import { FIXED_BY_THE_PROTOCOL } from '../reproduce/claims.js'
import { addRunFlags, type Flags, optionsOf } from './flags.js'
import { print, printReport } from './output.js'

export function reproduceCommand(): Command {
  const command = new Command('reproduce')
    .summary('test the published claims about Compact and Token Thrift')
    .description(
      'Runs thrift, compact and naive in the five published cells, and gives a verdict on each published claim. ' +
        'On the bundled data it replays recorded summaries, and needs no key. A model named by a flag is used in every cell.',
    )
    .argument('[paths...]', 'files or folders in any known format (default: the bundled dataset)')
  return addRunFlags(command, { except: [...FIXED_BY_THE_PROTOCOL, 'prompt', 'tokenizer', 'encoding'] }).action(run)
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { readReproduceConfig } = await import('../reproduce/reproduce-config.js')
  const { inCellFolders, planCells } = await import('../reproduce/plan-cells.js')
  const { explainIncomplete, printEstimate } = await import('./print-run.js')
  const options = optionsOf(paths, flags, readReproduceConfig(flags.config))
  if (flags.estimate) return printEstimate(async (given) => inCellFolders(given.out, await planCells(given)), options)

  const { reproduce } = await import('../api/reproduce.js')
  const { reproductionText } = await import('../reports/reproduction.js')
  const { howToResume, withTerminal } = await import('./terminal.js')
  const { dir, complete, claims, cells, runs } = await withTerminal(reproduce, options)
  printReport(complete ? reproductionText(claims, cells) : 'The run is incomplete, so no claim has a verdict.')
  print('', `Results: ${dir} (claims.csv, figures.csv, cells.csv, and a run for each cell)`)
  process.exitCode = explainIncomplete(runs, [howToResume(dir)])
}
