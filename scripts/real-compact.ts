// Prints the tables of docs/reference/real-compact.md from the run in OUT, which it makes if it is not there.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/real-compact.ts OUT [--write]
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../src/support/errors.js'
import { labelledFile, readLabelled } from './audit-accuracy/labels.js'
import { withTable } from './markdown-table.js'
import { readLabelRows } from './real-compact/committed-set.js'
import { type Result, readResults } from './real-compact/read-results.js'
import { atCompaction, runArms } from './real-compact/run-arms.js'
import { leadsTable, overallTable } from './real-compact/tables.js'

const PAGE = new URL('../docs/reference/real-compact.md', import.meta.url)

function refuse(message: string): never {
  throw new InputError(message)
}

async function resultsIn(run: string): Promise<Result[]> {
  if (!existsSync(join(run, 'probes.csv'))) {
    const data = process.env.BOTHWAYS_DATA
    if (!data || !existsSync(labelledFile(data))) {
      refuse(`${run} holds no run. To make it, set BOTHWAYS_DATA to the folder that build-real-compactions.ts filled.`)
    }
    await runArms(readLabelled(data).map(atCompaction), run)
  }
  return readResults(run, readLabelRows())
}

try {
  const args = process.argv.slice(2)
  const [out, ...more] = args.filter((arg) => arg !== '--write')
  if (!out || out.startsWith('-') || more.length > 0) refuse('Usage: real-compact.ts OUT [--write]')
  const results = await resultsIn(out)
  const tables = [overallTable('At the compaction', results), leadsTable(results)]
  console.log(tables.join('\n\n'))
  if (args.includes('--write')) writeFileSync(PAGE, tables.reduce(withTable, readFileSync(PAGE, 'utf8')))
} catch (error) {
  if (!(error instanceof InputError)) throw error
  console.error(error.message)
  process.exitCode = 2
}
