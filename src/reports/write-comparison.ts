import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Comparison, ProbeChange } from '../gate/verdict/comparison.js'
import { forSharing, type Shared } from '../store/for-sharing.js'
import type { Run } from '../store/load-run.js'
import { holdsRun } from '../store/manifest.js'
import { newRunFolder } from '../store/run-folder.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { makePrivateFolder, writeWholeFile } from '../support/files.js'
import { comparisonJunit } from './comparison-junit.js'
import { comparisonMarkdown } from './gate-summary.js'

const JSON_FILE = 'gate.json'
const HTML_FILE = 'report.html'
const REPORTS = [HTML_FILE, 'gate.md', 'gate.xml', JSON_FILE]

export interface WrittenComparison extends Comparison {
  /** The folder of its reports. */
  dir: string
}

/** Comes before all else, so that an earlier verdict is never taken for that of a command which gave none. */
export function removeReports(out: string | undefined): void {
  if (out === undefined || holdsRun(out) || !holdsComparison(out)) return
  for (const name of REPORTS) rmSync(join(out, name), { force: true })
}

function holdsComparison(dir: string): boolean {
  try {
    return 'verdict' in JSON.parse(readFileSync(join(dir, JSON_FILE), 'utf8'))
  } catch {
    return false
  }
}

/** The folder for a comparison's reports. After `removeReports`, a file that is in their way is the user's own. */
export function reportFolder(out: string | undefined): string {
  if (out === undefined) return newRunFolder('gate-')
  if (holdsRun(out))
    throw new InputError(`${out} holds a run, whose report would be overwritten. Choose another --out.`)
  const inTheWay = REPORTS.find((name) => existsSync(join(out, name)))
  if (inTheWay) throw new InputError(`${join(out, inTheWay)} would be overwritten. Choose another --out.`)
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
  writeWholeFile(join(dir, JSON_FILE), `${JSON.stringify(comparison, null, 2)}\n`)
  writeWholeFile(join(dir, 'gate.md'), comparisonMarkdown(comparison))
  writeWholeFile(join(dir, 'gate.xml'), comparisonJunit(comparison))
  if (after) {
    const { comparisonHtml } = await import('./comparison-page.js')
    writeWholeFile(join(dir, HTML_FILE), await comparisonHtml(comparison, before, after, dir))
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
