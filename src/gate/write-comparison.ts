import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Run } from '../store/load-run.js'
import { holdsRun } from '../store/manifest.js'
import { newRunFolder } from '../store/run-folder.js'
import { InputError } from '../support/errors.js'
import type { Comparison } from './comparison.js'
import { comparisonJunit } from './comparison-junit.js'
import { comparisonMarkdown } from './comparison-markdown.js'

const JSON_FILE = 'gate.json'
const HTML_FILE = 'report.html'

export interface WrittenComparison extends Comparison {
  /** The folder of its reports. */
  dir: string
}

/** The folder for a comparison's reports. They may replace an earlier comparison's, and nothing else. */
export function reportFolder(out: string | undefined): string {
  if (out === undefined) return newRunFolder('gate-')
  if (holdsRun(out))
    throw new InputError(`${out} holds a run, whose report would be overwritten. Choose another --out.`)
  const inTheWay = [HTML_FILE, 'gate.md', 'gate.xml'].find((name) => existsSync(join(out, name)))
  if (inTheWay && !existsSync(join(out, JSON_FILE))) {
    throw new InputError(`${join(out, inTheWay)} would be overwritten. Choose another --out.`)
  }
  return out
}

export async function writeComparison(
  comparison: Comparison,
  dir: string,
  before: Run | undefined,
  after: Run | undefined,
): Promise<WrittenComparison> {
  mkdirSync(dir, { recursive: true })
  writeFileSync(join(dir, JSON_FILE), `${JSON.stringify(comparison, null, 2)}\n`)
  writeFileSync(join(dir, 'gate.md'), comparisonMarkdown(comparison))
  writeFileSync(join(dir, 'gate.xml'), comparisonJunit(comparison))
  if (after) {
    const { comparisonHtml } = await import('../reports/html/comparison-html.js')
    writeFileSync(join(dir, HTML_FILE), await comparisonHtml(comparison, before, after))
  } else {
    rmSync(join(dir, HTML_FILE), { force: true })
  }
  return { ...comparison, dir }
}
