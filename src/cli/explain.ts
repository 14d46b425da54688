import { Command, InvalidArgumentError } from 'commander'
import { readTokenCount } from '../settings/token-counts.js'
import { AS_RECORDED } from '../store/arm.js'
import { printReport } from './output.js'

interface Flags {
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
    .action(async (dir: string, session: string, probe: string, flags: Flags) => {
      const { explain } = await import('../store/explain.js')
      const { explanationText } = await import('../reports/explanation-text.js')
      printReport(explanationText(await explain(dir, session, probe, flags), flags.context ?? false))
    })
}

function readWindow(given: string): Flags['window'] {
  const window = given === AS_RECORDED ? given : readTokenCount(given)
  if (window === undefined)
    throw new InvalidArgumentError(`Give a number of tokens, such as 8192, or "${AS_RECORDED}".`)
  return window
}
