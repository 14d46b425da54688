// Measures the tables of docs/reference/results.md, the README's table and its chart, and writes them in place.
// BOTHWAYS_DATA=FOLDER pnpm results [GROUP…]
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { count, share } from '../src/text/figures.js'
import { readLabelled } from './audit-accuracy/labels.js'
import { table, withTable } from './markdown-table.js'
import { chartOf } from './results/chart.js'
import { sentRequests } from './results/requests.js'
import { scratchRun } from './results/scratch-run.js'
import { CELLS, strategyTable } from './results/tables.js'
import { untunedTable } from './results/untuned.js'

const RESULTS = 'docs/reference/results.md'
const HEADLINE = ['compact', 'thrift', 'naive', 'compact-rolling', 'steady']
const RIVALS = [...HEADLINE, 'ranked', 'mask', 'user-messages']
/** No model has summarised the public data. */
const WITHOUT_SUMMARIES = ['thrift', 'naive', 'steady', 'ranked']

const inProject = (path: string): string => join(import.meta.dirname, '..', path)

function put(page: string, ...tables: string[]): void {
  console.log(`${tables.join('\n\n')}\n`)
  writeFileSync(inProject(page), tables.reduce(withTable, readFileSync(inProject(page), 'utf8')))
}

/** Each takes the folder of public data. */
const GROUPS: Record<string, (data: string) => Promise<void>> = {
  async bundled() {
    const run = await scratchRun({ windows: [2048, 8192, 32_768], strategies: [...RIVALS, 'full'] })
    const headline = strategyTable('Window 8,192', HEADLINE, [
      ['Retained', run, 8192, CELLS.withInterval],
      ['Unprompted', run, 8192, CELLS.unprompted],
      ['Tokens', run, 8192, CELLS.tokens],
      ['With caching', run, 8192, CELLS.cached],
      ['Summaries', run, 8192, CELLS.summarizations],
    ])
    const byQuestion = strategyTable('Window 8,192', RIVALS, [
      ['Retained', run, 8192, CELLS.retained],
      ['Same words', run, 8192, CELLS.sameWords],
      ['Reworded, first set', run, 8192, CELLS.firstSet],
      ['Second set', run, 8192, CELLS.secondSet],
      ['Unprompted', run, 8192, CELLS.unprompted],
      ['With caching', run, 8192, CELLS.cached],
    ])
    const byWindow = strategyTable(
      'Other windows',
      [...HEADLINE, 'ranked'],
      [
        ['Retained, 2,048', run, 2048, CELLS.retained],
        ['Unprompted', run, 2048, CELLS.unprompted],
        ['Retained, 32,768', run, 32_768, CELLS.retained],
        ['Unprompted', run, 32_768, CELLS.unprompted],
        ['With caching', run, 32_768, CELLS.cached],
      ],
    )
    put('README.md', headline)
    put(RESULTS, byQuestion, byWindow)
    writeFileSync(inProject('docs/chart.svg'), chartOf(run, [...HEADLINE, 'full']))
  },
  async chats(data) {
    const runOf = (path: string, windows: number[]) =>
      scratchRun({ paths: [join(data, path)], windows, strategies: WITHOUT_SUMMARIES })
    const locomo = await runOf('locomo/locomo-first5.json', [2048, 8192])
    const longMemEval = await runOf('longmemeval/longmemeval-s-50.json', [8192, 32_768])
    const chats = strategyTable('Evidence kept', WITHOUT_SUMMARIES, [
      ['LoCoMo, 2,048', locomo, 2048, CELLS.evidenceKept],
      ['8,192', locomo, 8192, CELLS.evidenceKept],
      ['LongMemEval, 8,192', longMemEval, 8192, CELLS.evidenceKept],
      ['32,768', longMemEval, 32_768, CELLS.evidenceKept],
    ])
    put(RESULTS, chats)
  },
  coding: async (data) => put(RESULTS, await untunedTable(data, WITHOUT_SUMMARIES)),
  async requests(data) {
    const rows: string[][] = []
    const sessions = readLabelled(data).map(({ session }) => session)
    for await (const { format, requests, faults, unchanged } of sentRequests(sessions, 32_000)) {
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
