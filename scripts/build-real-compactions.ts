// Builds the real-compactions set from your own clone of entireio/cli. See docs/reference/real-compact.md.
// pnpm tsx scripts/build-real-compactions.ts CLONE FOLDER
import { join } from 'node:path'
import { sum } from '../src/support/collections.js'
import { InputError } from '../src/support/errors.js'
import { makeOwnFolder, writeWholeFile } from '../src/support/files.js'
import { plural } from '../src/text/figures.js'
import { buildSet } from './real-compact/build-set.js'

try {
  const [clone, data, ...more] = process.argv.slice(2)
  if (!clone || !data || more.length > 0) throw new InputError('Usage: build-real-compactions.ts CLONE FOLDER')
  const { labelled, unlabelled, missing } = await buildSet(clone, console.warn)
  for (const line of missing) console.error(`Left out: ${line}`)
  if (labelled.length === 0) throw new InputError('No labelled session could be built, so nothing was written.')

  const folder = join(data, 'real-compactions')
  makeOwnFolder(folder)
  for (const [name, sessions] of Object.entries({ labelled, unlabelled })) {
    writeWholeFile(join(folder, `${name}.jsonl`), sessions.map((session) => `${JSON.stringify(session)}\n`).join(''))
  }
  const probes = plural(sum(labelled.map(({ probes = [] }) => probes.length)), 'probe')
  console.log(
    `${folder}: ${plural(labelled.length, 'labelled session')} with ${probes}, and ${unlabelled.length} without.`,
  )
  if (missing.length > 0) {
    console.error('The set is incomplete, so its figures will differ from those in the docs.')
    process.exitCode = 3
  }
} catch (error) {
  if (!(error instanceof InputError)) throw error
  console.error(error.message)
  process.exitCode = 2
}
