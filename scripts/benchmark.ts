// Prints each speed ratio of docs/reference/performance.md. Usage: pnpm benchmark [--data FOLDER] [--older FOLDER] [GROUP…]
import { existsSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { GROUPS } from './benchmark/rows.js'
import { compileFloors, MAIN } from './benchmark/workbench.js'

const { values, positionals: names } = parseArgs({
  options: { data: { type: 'string' }, older: { type: 'string' } },
  allowPositionals: true,
})
const folder = values.data ?? process.env.BOTHWAYS_DATA
const unknown = names.find((name) => !Object.hasOwn(GROUPS, name))
if (unknown) {
  console.error(
    `There is no group "${unknown}". Choose from ${Object.keys(GROUPS).join(', ')}. Data goes after --data.`,
  )
  process.exit(2)
}

const older = values.older && join(values.older, MAIN)
if (older && !existsSync(older)) {
  console.error(`There is no ${older}. Give --older the folder of another checkout, after building it.`)
  process.exit(2)
}

compileFloors()
console.log(`${cpus().length} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}\n`)
console.log('| Work | bothways | Beside | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |')
const skipped: string[] = []
for (const [name, { data, measure }] of Object.entries(GROUPS)) {
  if (names.length > 0 && !names.includes(name)) continue
  const path = data && folder ? join(folder, data) : ''
  if (!data || existsSync(path)) await measure(path, older)
  else skipped.push(`"${name}" was not measured: give --data a folder that holds ${data}.`)
}
if (!older) skipped.push('No older build was timed: give --older its folder.')
if (skipped.length > 0) console.log(`\n${skipped.join('\n')}`)
