import { Command } from 'commander'
import { printReport } from '../output.js'

export function explainCommand(): Command {
  return new Command('explain')
    .summary('where and why each strategy lost one detail')
    .description("Follows one probe's detail through each strategy of a stored run.")
    .argument('<run>', "a run's folder")
    .argument('<session>', "a session's id, as in probes.csv")
    .argument('<probe>', "a probe's id")
    .option('--context', 'also print the exact context')
    .option('--strategy <name>', 'only this strategy')
    .action(async (dir: string, session: string, probe: string, flags: { context?: boolean; strategy?: string }) => {
      const { explain } = await import('../../store/explain.js')
      const { explanationText } = await import('../../reports/run/explanation-text.js')
      printReport(explanationText(await explain(dir, session, probe, flags), flags.context ?? false))
    })
}
