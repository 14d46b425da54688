import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { firstFew } from '../support/wording.js'
import { type Arm, type AS_RECORDED, windowName } from './arm.js'
import { forSharing, sharedTexts } from './for-sharing.js'
import { loadRun, type ProbeRow } from './load-run.js'
import type { ProbeInfo, SessionRecord } from './records.js'
import { checkTexts, contextText } from './texts.js'

export interface Explanation {
  session: string
  probe: ProbeInfo
  /** The question or, for a probe with none, what the strategies were told. */
  query: string
  evidence: { id: string; turn: number; text: string }[]
  /** For a `needed` probe: where the agent went on to use the value. */
  use?: { id: string; turn: number; text: string }
  /** One for each strategy, window and repeat, with the exact text of its context, but for secrets. */
  results: { row: ProbeRow; context?: string; summary?: string; blamedSummary?: string }[]
}

/** Where and why each strategy of a stored run kept or lost one detail. */
export async function explain(
  dir: string,
  session: string,
  probeId: string,
  { strategy, window }: { strategy?: string; window?: number | typeof AS_RECORDED } = {},
): Promise<Explanation> {
  const { run } = await forSharing(await loadRun(dir))
  const sessions = run.sessions.map((one) => one.session)
  demand(session, sessions, `${dir} has no session "${session}"`)
  const { probes } = run.sessions[sessions.indexOf(session)] as SessionRecord
  const ids = probes.map(({ id }) => id)
  demand(probeId, ids, `The session "${session}" has no probe "${probeId}"`)
  const probe = probes[ids.indexOf(probeId)] as ProbeInfo
  const isOfStrategy = (arm: Arm): boolean => strategy === undefined || arm.strategy === strategy
  const isAtWindow = (arm: Arm): boolean => window === undefined || windowName(arm) === String(window)
  const { arms } = run.manifest
  demand(strategy, unique(arms.map((arm) => arm.strategy)), `${dir} has no strategy "${strategy}"`)
  const under = strategy === undefined ? '' : ` for "${strategy}"`
  demand(window, unique(arms.filter(isOfStrategy).map(windowName)), `${dir} has no window ${window}${under}`)

  await checkTexts(dir, session, [{ probes }, ...run.rows.filter((row) => row.session === session)])
  const texts = await sharedTexts(run, session)
  const textOf = (id: number | undefined): string | undefined => (id === undefined ? undefined : texts[id])
  return {
    session,
    probe,
    query: probe.question ?? textOf(probe.query) ?? '',
    evidence: probe.evidence.map((item) => ({ ...item, text: textOf(item.text) ?? '' })),
    use: probe.use && { ...probe.use, text: textOf(probe.use.text) ?? '' },
    results: run.rows
      .filter((row) => row.info === probe && isOfStrategy(row) && isAtWindow(row))
      .map((row) => ({
        row,
        context: row.context === undefined ? undefined : contextText(row.context, texts),
        summary: textOf(row.summary),
        blamedSummary: row.loss?.summary === undefined ? undefined : textOf(row.blamedSummary),
      })),
  }
}

function demand(wanted: string | number | undefined, known: readonly string[], lack: string): void {
  if (wanted === undefined || known.includes(String(wanted))) return
  throw new InputError(`${lack}. It has ${firstFew(known, 8) || 'none'}.`)
}
