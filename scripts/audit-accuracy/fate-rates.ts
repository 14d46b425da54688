import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { bench } from '../../src/api/bench.js'
import type { Fate } from '../../src/details/fate/fate.js'
import { fateFinder } from '../../src/details/fate/fate-finder.js'
import type { Label, LabelledSession } from './labels.js'
import { type Rate, rate } from './rate.js'

type Called = Label & { fate?: Fate }

const called = (fate: Fate) => (one: Called) => one.fate === fate
const isAbsent = ({ label }: Label): boolean => label === 'absent'
const isNotKept = ({ label }: Label): boolean => label !== 'kept'

/** The `fate` that `bench --strategies recorded` writes to probes.csv, against the labels. */
export async function benchFates(labelled: readonly LabelledSession[]): Promise<Rate[]> {
  const out = mkdtempSync(join(tmpdir(), 'bothways-'))
  try {
    await bench({ sessions: labelled.map(({ session }) => session), strategies: ['recorded'], out })
    const rows = parse<{ session: string; probe: string; strategy: string; fate: Fate }>(
      readFileSync(join(out, 'probes.csv')),
      { columns: true, bom: true },
    ).filter(({ strategy }) => strategy === 'recorded')
    const all = labelled.flatMap(({ session, labels }) =>
      labels.map((label) => {
        const row = rows.find((one) => one.session === session.id && one.probe === label.probe.id)
        return { ...label, fate: row?.fate }
      }),
    )
    return [
      rate('bench: called lost, and absent or partly', 'at least 0.90', all.filter(called('lost')), isNotKept),
      rate('bench: absent, and called lost', 'at least 0.75', all.filter(isAbsent), called('lost')),
      rate('bench: called kept, and not absent', 'at least 0.96', all.filter(called('kept')), (one) => !isAbsent(one)),
      rate('bench: unclear', 'at most 0.15', all, called('unclear')),
    ]
  } finally {
    rmSync(out, { recursive: true, force: true })
  }
}

/** Chance matches: each label's words as a statement, looked for in a summary of the next session. It needs quotes. */
export function strangersFates(labelled: readonly LabelledSession[]): Rate[] {
  const all = labelled.flatMap(({ session, labels }, index) => {
    const find = fateFinder(session.messages.map(({ content }) => content))
    const summary = labelled[(index + 1) % labelled.length]?.session.compactions?.[0]?.summary ?? ''
    return labels.flatMap(({ quote, ...label }) =>
      quote ? { ...label, fate: find({ statement: quote }, [summary]).fate } : [],
    )
  })
  if (all.length === 0) return []
  return [
    rate("statements called kept in another session's summary", '', all, called('kept')),
    rate("statements called lost in another session's summary", '', all, called('lost')),
  ]
}
