import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Comparison, ProbeChange } from '../gate/verdict/comparison.js'
import type { BenchOptions } from '../run/options.js'
import { forSharing, type Shared } from '../store/for-sharing.js'
import type { Run } from '../store/load-run.js'
import { holdsRun } from '../store/manifest.js'
import { newRunFolder } from '../store/run-folder.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { makePrivateFolder } from '../support/files.js'
import { checkOutputs, writeOutput } from '../support/outputs.js'
import { comparisonJunit } from './comparison-junit.js'
import { comparisonMarkdown } from './gate-summary.js'

const JSON_FILE = 'gate.json'
const HTML_FILE = 'report.html'
const REPORTS = [HTML_FILE, 'gate.md', 'gate.xml', JSON_FILE]

export interface WrittenComparison extends Comparison {
  /** The folder of its reports. */
  dir: string
}

/** The folder for a comparison's reports. Where a gate is resumed, those that are there are its own. */
export function reportFolder(options: Pick<BenchOptions, 'out' | 'resume'>): string {
  const { out } = options
  if (out === undefined) return newRunFolder('gate-')
  if (holdsRun(out))
    throw new InputError(`${out} holds a run, whose report would be overwritten. Choose another --out.`)
  const isResumed = options.resume && ['before', 'after'].some((side) => holdsRun(join(out, side)))
  if (!isResumed) checkOutputs(out, REPORTS, 'comparison')
  return out
}

export async function writeComparison(
  exact: Comparison,
  dir: string,
  beforeRun: Run | undefined,
  afterRun: Run | undefined,
): Promise<WrittenComparison> {
  const sides = await Promise.all([beforeRun, afterRun].map((run) => run && forSharing(run)))
  const [before, after] = sides.map((side) => side?.run)
  const comparison = sides.reduce((masked, side) => (side ? maskComparison(masked, side) : masked), exact)
  makePrivateFolder(dir)
  const write = (name: string, text: string): void => writeOutput(join(dir, name), text, 'comparison')
  write(JSON_FILE, `${JSON.stringify(comparison, null, 2)}\n`)
  write('gate.md', comparisonMarkdown(comparison))
  write('gate.xml', comparisonJunit(comparison))
  if (after) {
    const { comparisonHtml } = await import('./comparison-page.js')
    write(HTML_FILE, await comparisonHtml(comparison, before, after, dir))
  } else {
    // An earlier comparison's page would contradict the new verdict.
    rmSync(join(dir, HTML_FILE), { force: true })
  }
  return { ...comparison, dir }
}

/** A comparison without the secrets of one of its runs. */
function maskComparison(comparison: Comparison, { run, secrets, warning }: Shared): Comparison {
  if (secrets.isEmpty) return comparison
  const probesOf = new Map(run.sessions.map(({ session, probes }) => [session, probes]))
  const maskChange = (change: ProbeChange): ProbeChange => {
    const info = probesOf.get(change.session)?.find(({ id }) => id === change.probe)
    if (!info) return change
    return { ...change, expected: change.expected && info.answers, statement: change.statement && info.statement }
  }
  return secrets.maskAll({
    ...comparison,
    arms: comparison.arms.map((arm) => ({
      ...arm,
      lost: arm.lost.map(maskChange),
      gained: arm.gained.map(maskChange),
    })),
    caveats: unique([...comparison.caveats, ...(warning ? [warning] : [])]),
  })
}
