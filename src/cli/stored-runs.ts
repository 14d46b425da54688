// The commands that read one stored run.
import { Command, InvalidArgumentError } from 'commander'
import { readTokenCount } from '../settings/value-types.js'
import { AS_RECORDED } from '../store/arm.js'
import { type Flags, VERBOSE } from './flags.js'
import { printReport } from './output.js'

interface ExplainFlags {
  context?: boolean
  strategy?: string
  window?: number | typeof AS_RECORDED
}

export function explainCommand(): Command {
  return new Command('explain')
    .summary('where and why each strategy lost one detail')
    .description("Follows one probe's detail through each strategy of a stored run.")
    .argument('<run>', "a run's folder")
    .argument('<session>', "a session's id, as in probes.csv")
    .argument('<probe>', "a probe's id")
    .option('--context', 'also print the exact context, and the summary that a loss is blamed on')
    .option('--strategy <name>', 'only this strategy')
    .option('--window <tokens>', `only this window, or "${AS_RECORDED}" for the real compactions`, readWindow)
    .action(async (dir: string, session: string, probe: string, flags: ExplainFlags) => {
      const { explain } = await import('../store/explain.js')
      const { explanationText } = await import('../reports/explanation-text.js')
      printReport(explanationText(await explain(dir, session, probe, flags), flags.context ?? false))
    })
}

function readWindow(given: string): ExplainFlags['window'] {
  const window = given === AS_RECORDED ? given : readTokenCount(given)
  if (window === undefined)
    throw new InvalidArgumentError(`Give a number of tokens, such as 8192, or "${AS_RECORDED}".`)
  return window
}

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
