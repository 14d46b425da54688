import { Command } from 'commander'
import { type Flags, VERBOSE } from './flags.js'

export function reportCommand(): Command {
  return new Command('report')
    .summary('write the reports again; merge shards')
    .description("Writes a run's reports again from its stored rows. Given all the shards of a run, it merges them.")
    .argument('<runs...>', "a run's folder, or those of its shards")
    .option('--out <dir>', "where to write (default: the run's own folder, or a new one under runs/ for shards)")
    .option(...VERBOSE)
    .action(async (dirs: string[], flags: Pick<Flags, 'out' | 'verbose'>) => {
      const { report } = await import('../api/report.js')
      const { printRuns } = await import('./print-run.js')
      const { warn } = await import('./terminal.js')
      const { forSharing } = await import('../store/for-sharing.js')
      const run = await report(dirs, flags)
      const { warning } = await forSharing(run)
      if (warning) warn(warning)
      process.exitCode = await printRuns([run], { verbose: flags.verbose })
    })
}
