import { dirname } from 'node:path'
import { Command } from 'commander'
import { DEFAULTS } from '../../run/defaults.js'
import {
  addCallFlags,
  addModelFlags,
  addOutputFlags,
  addProbeFlags,
  addReplayFlags,
  type Flags,
  shardFlag,
} from '../flags.js'

export function benchCommand(): Command {
  const command = new Command('bench')
    .summary('compare context strategies on sessions')
    .description('Replays sessions through context strategies, and scores what each forgets and costs.')
    .argument('[paths...]', 'files or folders in any known format (default: the bundled dataset)')
  addReplayFlags(command, {
    strategies: `${DEFAULTS.strategies.join(', ')}; full without a reader; recorded where a session has a compaction. Also: hybrid, mask, none`,
  })
  return addOutputFlags(addCallFlags(addModelFlags(addProbeFlags(command))))
    .option('--shard <i/n>', 'run one share of the sessions; "report" merges the shares', shardFlag)
    .option('--estimate', 'print the calls, tokens and dollars, and call nothing')
    .action(run)
}

async function run(
  paths: string[],
  { estimate: onlyEstimate, ...flags }: Flags & { estimate?: boolean },
): Promise<void> {
  const { matrixOptions } = await import('../options-from-flags.js')
  const { benchMatrix, expandMatrix } = await import('../../api/bench-matrix.js')
  const { withTerminal } = await import('../terminal.js')
  const options = await matrixOptions(paths, flags)
  const cells = expandMatrix(options)
  if (onlyEstimate) return (await import('../print-estimate.js')).printEstimate(cells)

  const runs = await withTerminal((hooks) => benchMatrix({ ...options, ...hooks }))
  const { printRuns } = await import('../print-run.js')
  process.exitCode = printRuns(runs, cells.length > 1 ? dirname(runs[0]?.dir ?? '') : undefined)
}
