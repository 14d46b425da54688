import { readStored } from '../gate/baseline/read-stored.js'
import { type CompareOptions, limitsOf } from '../gate/options.js'
import { checkComparable, checkPromptIsRead } from '../gate/plan/check-comparable.js'
import { compareScorecards } from '../gate/verdict/compare-scorecards.js'
import {
  removeReports,
  reportFolder,
  type WrittenComparison,
  writeComparison,
} from '../reports/gate/write-comparison.js'

/** The gate's verdict on two folders, each of a full run or a baseline. It calls nothing. */
export async function compare(before: string, after: string, options: CompareOptions = {}): Promise<WrittenComparison> {
  removeReports(options.out)
  const limits = limitsOf(options)
  const [was, is] = [await readStored(before), await readStored(after)]
  checkComparable(was.scores, is.scores, 'Run both with the same data and flags.')
  checkPromptIsRead(
    was.scores.prompt,
    is.scores.prompt,
    is.scores.settings.summarizer,
    'Run both with --summarizer SPEC.',
  )
  const comparison = compareScorecards(was.scores, is.scores, limits)
  return writeComparison(comparison, reportFolder(options.out), was.run, is.run)
}
