// Measures the figures of docs/agent.md.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/steady-table.ts [--held-out] [bundled|real|others|requests…]
import { parseArgs } from 'node:util'
import { count, share } from '../src/text/figures.js'
import { compared, HEADINGS } from './steady-table/compare.js'
import { bundled, type Data, others, real } from './steady-table/data.js'
import { sentRequests } from './steady-table/requests.js'

const { values, positionals } = parseArgs({ options: { 'held-out': { type: 'boolean' } }, allowPositionals: true })
const folder = process.env.BOTHWAYS_DATA
// The held-out part is shown only when asked for, so that tuning does not see it.
const heldOut = values['held-out'] === true
const isWanted = (group: string): boolean => positionals.length === 0 || positionals.includes(group)
const print = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`)

async function printRows(data: Data): Promise<void> {
  for (const row of await compared(data)) print(...row)
}

print(...HEADINGS)
print(...HEADINGS.map(() => '---'))
if (isWanted('bundled')) await printRows(await bundled(heldOut))
if (!folder) console.log('\nSkipped the rest: BOTHWAYS_DATA does not name the folder of public data.')
else {
  if (isWanted('real')) await printRows(await real(folder, heldOut))
  if (isWanted('others') && heldOut) for await (const data of others(folder)) await printRows(data)
  if (isWanted('requests')) {
    const { sessions } = await real(folder, heldOut)
    for await (const { format, requests, unchanged, faults } of sentRequests(sessions, 32_000)) {
      const start = `${share(unchanged)} of the tokens were an unchanged start`
      console.log(`\n${format}: ${count(requests)} requests, ${faults} invalid or over the budget; ${start}.`)
    }
  }
}
