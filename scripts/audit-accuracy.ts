// Measures how many labelled details of real compactions are found, and how many `restore` brings back.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/audit-accuracy.ts [--held-out]
import { share } from '../src/text/figures.js'
import { detailRecall } from './audit-accuracy/detail-recall.js'
import { readLabelled } from './audit-accuracy/labels.js'
import type { Measure } from './audit-accuracy/rate.js'
import { restoreRecall } from './audit-accuracy/restore-recall.js'

const MEASURES: Measure[] = [detailRecall, restoreRecall]

const data = process.env.BOTHWAYS_DATA
if (!data) {
  console.log(
    'Skipped: BOTHWAYS_DATA does not name the folder that holds real-compactions/. See docs/reference/real-compact.md.',
  )
  process.exit(0)
}

const labelled = readLabelled(data)
// The held-out part is shown only when asked for, so that tuning does not see it.
for (const heldOut of process.argv.includes('--held-out') ? [false, true] : [false]) {
  const sessions = labelled.filter((one) => one.heldOut === heldOut)
  console.log(`\n${heldOut ? 'Held out' : 'Used for tuning'}: ${sessions.length} sessions`)
  for (const measure of MEASURES)
    for (const { name, hits, of } of measure(sessions)) {
      const figure = `${share(of > 0 ? hits / of : undefined)} (${hits} of ${of})`
      console.log(`  ${name.padEnd(62)} ${figure}`)
    }
}
