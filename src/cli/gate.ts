import { join } from 'node:path'
import { Command } from 'commander'
import type { GateOptions, UpdateOptions } from '../gate/options.js'
import { GATE_DEFAULTS } from '../gate/options.js'
import { InputError } from '../support/errors.js'
import { addVerdictFlags, printComparison } from './compare.js'
import { addRunFlags, configOf, type Flags, optionsOf } from './flags.js'
import { EXIT, print } from './output.js'

interface GateFlags
  extends Flags,
    Pick<UpdateOptions, 'baseline' | 'acceptUnmeasured' | 'acceptRegression' | 'margin' | 'maxCostIncrease'> {
  against?: string
  updateBaseline?: boolean
}

export function gateCommand(): Command {
  const command = new Command('gate')
    .summary('tell whether a change made the agent forget more')
    .description('Compares --prompt with --against, or the present settings with a baseline, on the same probes.')
    .argument('[paths...]', "files or folders in any known format (default: the baseline's, or the bundled dataset)")
    .optionsGroup('What to compare with:')
    .option('--against <file>', 'the old prompt: a file, git:REF or git:REF:path (default: the built-in one)')
    .option(
      '--baseline <dir>',
      `a baseline or a full run (default without --prompt or --against: ${GATE_DEFAULTS.baseline})`,
    )
    .option('--update-baseline', 'compare with the baseline, and then write it anew')
    .option('--accept-regression', 'write it although the comparison shows a regression')
    .option('--accept-unmeasured', 'write it although a prompt changed and no model has read it')
  const defaults = {
    strategies: `the baseline's; ${GATE_DEFAULTS.strategy} for a prompt`,
    windows: `the baseline's, or else from the sessions' own compactions`,
    judges: 'the summarizer',
    repeats: `the baseline's; for two prompts, 1 to ${GATE_DEFAULTS.repeats} as the verdict needs`,
  }
  return addRunFlags(addVerdictFlags(command), { defaults }).action(run)
}

async function run(paths: string[], { against, updateBaseline, estimate, ...flags }: GateFlags): Promise<void> {
  if ((flags.acceptUnmeasured || flags.acceptRegression) && !updateBaseline) {
    throw new InputError(
      '--accept-regression and --accept-unmeasured only apply to writing a baseline. Add --update-baseline.',
    )
  }
  const { singleRun } = await import('../run/expand-matrix.js')
  const config = await configOf(flags)
  // A config's prompt is one of the present settings: only a flag asks for two prompts to be compared.
  const comparesPrompts = (flags.prompt ?? against) !== undefined
  const options = {
    ...singleRun(optionsOf(paths, flags, config)),
    againstFile: against,
    baseline: flags.baseline ?? (comparesPrompts ? undefined : GATE_DEFAULTS.baseline),
  }
  const { gatePlans } = await import('../api/gate.js')
  const { printEstimate } = await import('./print-run.js')
  if (!estimate) {
    process.exitCode = await (updateBaseline ? update(options) : judge(options))
    return
  }
  let addsRepeats = false
  await printEstimate(async (given) => {
    const plans = await gatePlans(given, updateBaseline)
    addsRepeats = plans.some(({ manifest }) => manifest.compactedOnly) && given.repeats === undefined
    return plans
  }, options)
  if (addsRepeats)
    print(
      `This settles a clear case. While the verdict is open, repeats are added up to ${GATE_DEFAULTS.repeats}, each at about the cost of the first.`,
    )
}

async function judge(options: GateOptions): Promise<number> {
  const { gate } = await import('../api/gate.js')
  const { howToResume, withTerminal } = await import('./terminal.js')
  const comparison = await withTerminal(gate, options)
  const code = await printComparison(comparison)
  const { dir, before, after } = comparison
  if (code === EXIT.incomplete && (after.dir || before.dir === join(dir, 'before'))) print(howToResume(dir))
  return code
}

async function update(options: UpdateOptions): Promise<number> {
  const { updateBaseline } = await import('../api/gate.js')
  const { howToResume, withTerminal } = await import('./terminal.js')
  const { file, written, dir, comparison, unfinished } = await withTerminal(updateBaseline, options)
  const verdictCode = comparison && (await printComparison(comparison))
  const code = written ? EXIT.done : verdictCode || EXIT.incomplete
  if (unfinished) print(unfinished)
  print(
    written
      ? `Wrote ${file}. Commit it. The full results are in ${join(dir, 'baseline')}.`
      : `${file} was not written.`,
  )
  if (code === EXIT.regression) print('If the loss is meant, add --accept-regression.')
  if (code === EXIT.incomplete) print(howToResume(dir))
  return code
}
