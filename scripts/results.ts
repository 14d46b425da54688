// Measures the tables of docs/reference/results.md, the README's table and its chart, and writes them in place.
// BOTHWAYS_DATA=FOLDER pnpm results [GROUP…]
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { count, share } from '../src/text/figures.js'
import { table, withTable } from './markdown-table.js'
import { chartOf } from './results/chart.js'
import { sentRequests } from './results/requests.js'
import { scratchRun } from './results/scratch-run.js'
import { bundled, others, real } from './results/steady-data.js'
import { compared, HEADINGS } from './results/steady-rows.js'
import { evidenceTable, fullTable, recordedTable, shortTable } from './results/tables.js'

const RESULTS = 'docs/reference/results.md'
const WINDOWS = [2048, 8192, 32_768]
const HEADLINE = ['compact', 'thrift', 'naive', 'compact-rolling', 'ranked', 'steady']
const RIVALS = [...HEADLINE, 'hybrid', 'tail', 'mask', 'user-messages']

const inProject = (path: string): string => join(import.meta.dirname, '..', path)

function put(page: string, ...tables: string[]): void {
  console.log(`${tables.join('\n\n')}\n`)
  writeFileSync(inProject(page), tables.reduce(withTable, readFileSync(inProject(page), 'utf8')))
}

async function putEvidence(title: string, path: string): Promise<void> {
  put(RESULTS, evidenceTable(title, await scratchRun({ paths: [path], windows: WINDOWS, strategies: RIVALS })))
}

/** Each takes the folder of public data. */
const GROUPS: Record<string, (data: string) => Promise<void>> = {
  async bundled() {
    const run = await scratchRun({ windows: WINDOWS, strategies: [...RIVALS, 'full'] })
    put(RESULTS, fullTable(run, 8192), fullTable(run, 2048))
    put('README.md', shortTable(run, 8192, HEADLINE))
    writeFileSync(inProject('docs/chart.svg'), chartOf(run, [...HEADLINE, 'full']))
  },
  locomo: (data) => putEvidence('LoCoMo', join(data, 'locomo/locomo-first5.json')),
  longmemeval: (data) => putEvidence('LongMemEval', join(data, 'longmemeval/longmemeval-s-50.json')),
  async mined(data) {
    const run = await scratchRun({ paths: [join(data, 'claude-code')], strategies: ['recorded', ...RIVALS] })
    put(RESULTS, recordedTable(run))
  },
  async steady(data) {
    const rows = [...(await compared(await bundled())), ...(await compared(await real(data)))]
    for await (const other of others(data)) rows.push(...(await compared(other)))
    put(RESULTS, table(HEADINGS, rows))
  },
  async requests(data) {
    const rows: string[][] = []
    for await (const { format, requests, faults, unchanged } of sentRequests((await real(data)).sessions, 32_000)) {
      rows.push([`\`${format}\``, count(requests), count(faults), share(unchanged)])
    }
    put(RESULTS, table(['Format', 'Requests', 'Invalid or over the budget', 'Unchanged start'], rows))
  },
}

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !Object.hasOwn(GROUPS, name))
if (unknown !== undefined) {
  console.error(`There is no group "${unknown}". Choose from ${Object.keys(GROUPS).join(', ')}.`)
  process.exit(2)
}

const data = process.env.BOTHWAYS_DATA ?? ''
for (const [name, measure] of Object.entries(GROUPS)) {
  if (asked.length > 0 && !asked.includes(name)) continue
  if (data || name === 'bundled') await measure(data)
  else console.log(`Skipped ${name}: BOTHWAYS_DATA does not name the folder of public data.`)
}
