import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import type { CompareOptions } from '../gate/options.js'
import { GATE_DEFAULTS } from '../gate/options.js'
import type { WrittenComparison } from '../reports/write-comparison.js'
import { EXIT, print, printReport } from './output.js'

const EXIT_BY_VERDICT = {
  pass: EXIT.done,
  regression: EXIT.regression,
  incomplete: EXIT.incomplete,
  inconclusive: EXIT.inconclusive,
} as const

export function compareCommand(): Command {
  const command = new Command('compare')
    .summary("the gate's verdict on two stored runs")
    .description('Compares two stored runs probe by probe, and calls nothing.')
    .argument('<before>', 'the folder of a run or a baseline')
    .argument('<after>', 'the one to judge')
    .option('--out <dir>', 'the folder for the reports (default: a new one under runs/)')
  return addVerdictFlags(command).action(async (before: string, after: string, flags: CompareOptions) => {
    const { compare } = await import('../api/gate.js')
    process.exitCode = await printComparison(await compare(before, after, flags))
  })
}

export function addVerdictFlags(command: Command): Command {
  const { margin, maxCostIncrease } = GATE_DEFAULTS
  return command
    .optionsGroup('Verdict:')
    .option('--margin <share>', `the loss of fidelity to tolerate (default: ${margin})`, shareFlag)
    .option(
      '--max-cost-increase <share>',
      `the growth in tokens to tolerate (default: ${maxCostIncrease * 100}%)`,
      shareFlag,
    )
    .addHelpText('after', '\nExit codes: 0 pass, 1 regression, 2 bad input, 3 incomplete, 4 inconclusive.')
}

/** Prints a comparison, adds it to the summary of a GitHub Actions job, and returns its exit code. */
export async function printComparison(comparison: WrittenComparison): Promise<number> {
  const { comparisonText } = await import('../reports/gate-summary.js')
  const { commandLine, warn } = await import('./terminal.js')
  const { dir, arms, after, verdict } = comparison
  const files = ['gate.md', 'gate.xml', 'gate.json', 'report.html'].filter((name) => existsSync(join(dir, name)))
  printReport(comparisonText(comparison))
  print('', `Results: ${dir} (${files.join(', ')})`)
  const lost = arms.find((arm) => arm.verdict === verdict)?.lost[0]
  if (lost && after.dir) print(`Next:    ${commandLine('explain', after.dir, lost.session, lost.probe)}`)

  const summary = process.env.GITHUB_STEP_SUMMARY
  try {
    if (summary) appendFileSync(summary, `\n${readFileSync(join(dir, 'gate.md'), 'utf8')}`)
  } catch (error) {
    // The verdict stands, and its exit code must not be lost over this.
    warn(`GITHUB_STEP_SUMMARY could not be written: ${error}`)
  }
  return EXIT_BY_VERDICT[verdict]
}

function shareFlag(text: string): number {
  const [, digits, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? []
  if (!digits) throw new InvalidArgumentError('Give a share or a percentage, such as 0.05 or 5%.')
  const value = Number(digits)
  if (!percent && value > 1) throw new InvalidArgumentError(`Write ${digits}% or ${value * 100}%, whichever you mean.`)
  return percent ? value / 100 : value
}
