import { AS_RECORDED } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { groupBy } from '../support/collections.js'
import { count, plural } from '../text/figures.js'
import { excerptAround } from '../text/plain-text.js'
import { linkTo } from './browser/address.js'
import { outcomeOf } from './outcome.js'
import type { Phrase, Table } from './render/document.js'

const MOST_LOSSES_SHOWN = 3

export function recordedFinding(run: Run): string | undefined {
  const followed = recordedDetails(run)
  if (followed.length === 0) return undefined
  const having = (wanted: string): string => count(followed.filter(({ fate }) => fate === wanted).length)
  const sessions = new Set(followed.map(({ row }) => row.session)).size
  return `As recorded, the agent's own compactions lost ${having('lost')} of ${plural(followed.length, 'detail')} that they summarised, in ${plural(sessions, 'session')}. They kept ${having('kept')}, with ${having('unclear')} unclear.`
}

/** The details that real compactions took out of the context, each once, by the row of its worst fate. */
function recordedDetails({ rows }: Run): { row: ProbeRow; fate?: string }[] {
  const followed = rows.filter((row) => row.strategy === RECORDED && row.repeat === 1 && row.fate && !row.evidenceKept)
  // A detail is asked for again after each compaction.
  const wordsOf = ({ session, info }: ProbeRow): string =>
    JSON.stringify([session, info.statement ?? [info.question, info.answers]])
  return [...groupBy(followed, wordsOf).values()].flatMap((same) => {
    const asked = same.map((row) => ({ row, fate: outcomeOf(row).fate }))
    return (
      asked.find(({ fate }) => fate === 'lost') ?? asked.find(({ fate }) => fate === 'unclear') ?? asked.slice(0, 1)
    )
  })
}

export function linkToLosses(run: Run): Phrase[] {
  const details = recordedDetails(run).filter(({ fate }) => fate === 'lost').length
  const probes = run.rows.filter(
    (row) => row.strategy === RECORDED && row.repeat === 1 && row.fate && outcomeOf(row).fate === 'lost',
  ).length
  const link = linkTo({ view: AS_RECORDED, strategy: RECORDED, outcome: 'lost' }).slice(1)
  const repeats = probes > details ? ` Some were asked for more than once, in ${plural(probes, 'probe')} in all.` : ''
  return details > 0 ? [[{ text: `See the ${plural(details, 'lost detail')}`, link }, `.${repeats}`]] : []
}

/** A few of the details that the agent's own compactions lost, one from each session in turn. */
export function lostInRecording(run: Run): Table {
  const details = recordedDetails(run)
  // A statement says what was lost, where a question's answer may be a bare name.
  const lost = details
    .flatMap(({ row, fate }) => (fate === 'lost' ? row : []))
    .sort((a, b) => Number(!a.info.statement) - Number(!b.info.statement))
  const rows = [...groupBy(lost, ({ session }) => session).values()]
    .flatMap((ofSession) => ofSession.map((row, place) => ({ row, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_LOSSES_SHOWN)
    .map(({ row }) => [excerptAround(row.info.statement ?? row.info.answers[0] ?? '', 60), row.session, row.probe])
  const title = `Real compactions lost ${lost.length} of ${details.length} details, such as`
  return { head: [title, 'session', 'probe'], rows, textColumns: 3 }
}
