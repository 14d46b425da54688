// Measures the gate's judge on a model's summaries. It exits 3 while a `files:` model has requests to answer.
//   tsx scripts/check-judge.ts labels --judge SPEC FOLDER     FOLDER has labelled.jsonl and labels.csv
//   tsx scripts/check-judge.ts styles --judge SPEC --rewriter SPEC
//   tsx scripts/check-judge.ts noise --judge SPEC SUMMARIZER SUMMARIZER [PROMPT]     two runs; PROMPT is the second's

import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { parse } from 'csv-parse/sync'
import { GATE_DEFAULTS, limitsOf } from '../src/gate/options.js'
import { type ArmScores, scorecardOf } from '../src/gate/scorecard.js'
import { compareArm } from '../src/gate/verdict/compare-arm.js'
import { type BenchOptions, bench } from '../src/index.js'
import { RepliesAwaited } from '../src/models/answer-folder.js'
import { allFinished } from '../src/run/execute/failures.js'
import { points, share, withInterval } from '../src/text/figures.js'
import { inEachStyle } from './check-judge/styles.js'

const { values, positionals } = parseArgs({
  options: { judge: { type: 'string' }, rewriter: { type: 'string' } },
  allowPositionals: true,
})
const [check = '', ...given] = positionals
const { judge = 'none', rewriter = '' } = values
const scratch = mkdtempSync(join(tmpdir(), 'check-judge-'))

const run = (options: BenchOptions) =>
  bench({ strategies: ['recorded'], judges: [judge], jobs: 1, out: mkdtempSync(join(scratch, 'run-')), ...options })

/** Prints the gate's verdict on two sides. */
function compare(name: string, before: ArmScores | undefined, after: ArmScores | undefined): void {
  if (!before || !after) throw new Error(`${name} has no results.`)
  const rules = { limits: limitsOf({}), basis: 'fate', compactedOnly: true, deterministic: false, stages: 1 } as const
  const {
    verdict,
    reason,
    difference: change,
    lost,
    gained,
  } = compareArm(before, after, { ...rules, isUnjudged: judge === 'none' })
  console.log(`${name}: ${share(change?.before)} to ${share(change?.after)}, ${withInterval(change, points)}`)
  console.log(
    `  Of ${change?.probes} probes in ${change?.sessions} sessions, ${lost.length} fell and ${gained.length} rose.`,
  )
  console.log(`  Standard error ${points(change?.standardError ?? 0)}. ${verdict}: ${reason}`)
}

async function labels(): Promise<void> {
  const [folder = ''] = given
  const labelled: Record<string, string>[] = parse(readFileSync(join(folder, 'labels.csv')), { columns: true })
  const { rows } = await run({ paths: [join(folder, 'labelled.jsonl')] })
  const all = labelled.map(({ session, probe, label }) => ({
    ...rows.find((row) => row.session === session && row.probe === probe),
    label,
  }))
  const fates = {
    'The judge alone': all.map(({ label, fateVerdicts }) => ({ label, fate: fateVerdicts?.[0]?.fate })),
    'With what code finds': all,
  }
  for (const [name, own] of Object.entries(fates)) {
    const counts: Record<string, Record<string, number>> = {}
    for (const { fate = 'no verdict', label = '' } of own)
      counts[fate] = { ...counts[fate], [label]: (counts[fate]?.[label] ?? 0) + 1 }
    console.log(name)
    console.table(counts)
  }
}

async function styles(): Promise<void> {
  const sides = await inEachStyle(rewriter)
  const runs = await allFinished([...sides.values()].map((sessions) => run({ sessions })))
  const arms = runs.map((one) => scorecardOf(one, '').arms[0])
  for (const [place, style] of [...sides.keys()].entries()) if (place > 0) compare(style, arms[0], arms[place])
}

async function noise(): Promise<void> {
  const [first, second, promptFile] = given
  const shared = {
    strategies: [GATE_DEFAULTS.strategy],
    windows: [GATE_DEFAULTS.bundledWindow],
    cacheDir: false as const,
  }
  const before = await run({ ...shared, summarizer: first })
  const after = await run({ ...shared, summarizer: second, prompt: promptFile && readFileSync(promptFile, 'utf8') })
  compare('The second run', scorecardOf(before, '').arms[0], scorecardOf(after, '').arms[0])
}

try {
  const chosen = new Map(Object.entries({ labels, styles, noise })).get(check)
  if (!chosen) throw new Error('Name a check: labels, styles or noise.')
  await chosen()
} catch (error) {
  if (!(error instanceof RepliesAwaited)) throw error
  console.log(error.message)
  process.exitCode = 3
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
