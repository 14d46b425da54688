import { Command } from 'commander'
import type { ReproduceOptions } from '../../reproduce/reproduce-config.js'
import { DEFAULTS } from '../../run/defaults.js'
import { addCallFlags, addModelFlags, addOutputFlags, addSessionFlags, type Flags, numberFlag } from '../flags.js'

export function reproduceCommand(): Command {
  const command = new Command('reproduce')
    .summary('test the published claims about Compact and Token Thrift')
    .description(
      'Runs thrift, compact and naive in the five published cells, and gives a verdict on each published claim. ' +
        'With no model it measures calls, tokens and retention. A model named by a flag is used in every cell.',
    )
    .argument('[paths...]', 'files or folders in any known format (default: the bundled dataset)')
  addSessionFlags(command)
    .option('--probes <file>', 'your own probes, as CSV or JSON Lines')
    .option('--seed <n>', `for probes and the judges' order (default: ${DEFAULTS.seed})`, numberFlag)
    .optionsGroup('Cells:')
    .option('--config <file>', 'a copy of config/reproduce.yaml with your models; flags override it')
    .option('--repeats <n>', `replays of each session (default: ${DEFAULTS.repeats})`, numberFlag)
  return addOutputFlags(addCallFlags(addModelFlags(command)))
    .option('--estimate', 'print the calls, tokens and dollars, and call nothing')
    .action(run)
}

async function run(paths: string[], { estimate, ...flags }: Flags & { estimate?: boolean }): Promise<void> {
  const options = await reproduceOptions(paths, flags)
  if (estimate) return printCellsEstimate(options)

  const { reproduce } = await import('../../api/reproduce.js')
  const { reproductionText } = await import('../../reports/reproduce/reproduction-text.js')
  const { reportIncomplete } = await import('../print-run.js')
  const { print, withTerminal } = await import('../terminal.js')
  const { dir, complete, claims, cells, runs } = await withTerminal((hooks) => reproduce({ ...options, ...hooks }))
  print(complete ? reproductionText(claims, cells) : 'The run is incomplete, so no claim has a verdict.')
  print(`\nResults: ${dir} (claims.csv, figures.csv, cells.csv, and a run for each cell)`)
  process.exitCode = reportIncomplete(runs, dir)
}

async function reproduceOptions(paths: readonly string[], flags: Flags): Promise<ReproduceOptions> {
  const { readReproduceConfig } = await import('../../reproduce/reproduce-config.js')
  const { overriddenBy } = await import('../options-from-flags.js')
  const config = readReproduceConfig(flags.config)
  const { model = config.model, summarizer = flags.model, reader = flags.model } = flags
  return {
    ...overriddenBy(flags, paths, config),
    cells: config.cells,
    model,
    summarizer: summarizer ?? config.summarizer,
    reader: reader ?? config.reader,
  }
}

async function printCellsEstimate(options: ReproduceOptions): Promise<void> {
  const { benchesIn, planCells } = await import('../../reproduce/plan-cells.js')
  const { printEstimate } = await import('../print-estimate.js')
  const { warn } = await import('../terminal.js')
  await printEstimate(benchesIn(options.out, await planCells({ ...options, onWarning: warn })))
}
