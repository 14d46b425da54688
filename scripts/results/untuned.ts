// Coding sessions on which none of our strategies was tuned.
import { join } from 'node:path'
import type { DataOptions } from '../../src/run/options.js'
import { prepareSessions } from '../../src/run/prepare-data.js'
import { summarizeRun } from '../../src/scoring/summarize-run.js'
import { NEEDED, type Session } from '../../src/sessions/session.js'
import { count, share, tokens } from '../../src/text/figures.js'
import { readLabelled } from '../audit-accuracy/labels.js'
import { table } from '../markdown-table.js'
import { scratchRun } from './scratch-run.js'

const WINDOWS = [8192, 32_768]

async function prepared(options: DataOptions): Promise<Session[]> {
  const sessions: Session[] = []
  for await (const session of prepareSessions({ ...options, jobs: 1 })) sessions.push(session)
  return sessions
}

/** The held-out sessions with their labelled questions, and the unlabelled ones. All have mined `needed` probes. */
async function untunedSessions(data: string): Promise<Session[]> {
  const heldOut = readLabelled(data).flatMap(({ session, heldOut }) => (heldOut ? session : []))
  const mined = [
    ...(await prepared({ sessions: heldOut.map((session) => ({ ...session, probes: undefined })) })),
    ...(await prepared({ paths: [join(data, 'real-compactions/unlabelled.jsonl')] })),
  ]
  return mined.map((session) => {
    const labelled = heldOut.find(({ id }) => id === session.id)?.probes ?? []
    return { ...session, probes: [...labelled, ...(session.probes?.filter(({ kind }) => kind === NEEDED) ?? [])] }
  })
}

export async function untunedTable(data: string, strategies: string[]): Promise<string> {
  const sessions = await untunedSessions(data)
  const run = await scratchRun({ sessions, windows: WINDOWS, strategies, promptCacheTtl: 'never' })
  const arms = summarizeRun(run)
  const [first] = arms
  const rows = arms.map(({ strategy, window, retained, unprompted, needed, cachedReplayTokens }) => [
    `\`${strategy}\`, ${count(window)}`,
    ...[retained, unprompted, needed].map((one) => share(one?.mean)),
    tokens(cachedReplayTokens),
  ])
  const [questions, needed] = [count(first?.retained?.probes), count(first?.needed?.probes)]
  return table(['Claude Code', `Retained (${questions})`, 'Unprompted', `\`needed\` (${needed})`, 'With caching'], rows)
}
