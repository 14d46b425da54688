import type { ModelRequest } from '../../src/models/model.js'
import { READER_PROMPT, readerBlocks } from '../../src/scoring/model-prompts.js'
import type { Probe, Session } from '../../src/sessions/session.js'
import type { ProbeRow, Run } from '../../src/store/load-run.js'
import { contextText, readTexts } from '../../src/store/texts.js'
import { groupBy } from '../../src/support/collections.js'
import { seededRandom, shuffled } from '../../src/support/random.js'

/** Their context is the same for every question, so one request can ask all that come at a session's end. */
const SAME_FOR_ALL = ['compact', 'compact-rolling', 'naive']
/** Theirs is built for the question, so each reader gets one question from each session. */
const BY_QUESTION = ['thrift', 'steady']
const READERS_BY_QUESTION = 3
const REPLY_TOKENS = 2000

/** One context, and the questions that are put to one reader about it. */
export interface Sheet {
  /** No reader gets two contexts of one session. */
  reader: string
  context: string
  asked: { row: ProbeRow; probe: Probe }[]
  request: ModelRequest
}

export async function sampleSheets(run: Run, sessions: readonly Session[]): Promise<Sheet[]> {
  const sheets: Sheet[] = []
  for (const { id, system, probes = [] } of sessions) {
    const texts = await readTexts(run.dir, id)
    const rowsOf = (strategy: string): ProbeRow[] =>
      shuffled(
        run.rows.filter((row) => row.session === id && row.strategy === strategy),
        seededRandom(`${id} ${strategy}`),
      )
    const add = (reader: string, rows: readonly ProbeRow[]): void => {
      const context = contextText(rows[0]?.context ?? '', texts)
      const asked = rows.map((row) => ({ row, probe: probes.find((one) => one.id === row.probe) as Probe }))
      sheets.push({ reader, context, asked, request: requestFor(context, asked, system) })
    }
    for (const strategy of SAME_FOR_ALL) {
      const byContext = [...groupBy(rowsOf(strategy), ({ context }) => context).values()]
      add(strategy, byContext.toSorted((a, b) => b.length - a.length)[0] ?? [])
    }
    for (const strategy of BY_QUESTION) {
      const drawn = rowsOf(strategy).filter(({ retained }) => retained !== undefined)
      for (const [index, row] of drawn.slice(0, READERS_BY_QUESTION).entries()) add(`${strategy}-${index + 1}`, [row])
    }
  }
  return sheets
}

function requestFor(context: string, asked: Sheet['asked'], system: string | undefined): ModelRequest {
  const numbered = asked.map(({ probe }, index) => `${index + 1}. ${probe.question}`)
  const question = `answer each of these on its own line, after its number. Take no answer from another question's wording.\n${numbered.join('\n')}`
  const text = readerBlocks([context], { ...(asked[0]?.probe as Probe), question }, system).join('')
  return { system: READER_PROMPT, text, maxTokens: REPLY_TOKENS, promptTokens: 0, repeat: 1 }
}
