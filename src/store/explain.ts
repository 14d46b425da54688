import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { type Arm, type AS_RECORDED, windowName } from './arm.js'
import { forSharing, sharedTexts } from './for-sharing.js'
import { loadRun, type ProbeRow } from './load-run.js'
import type { ProbeInfo } from './records.js'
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
  const probes = run.sessions.find((one) => one.session === session)?.probes
  if (!probes)
    throw notFound(
      `${dir} has no session "${session}"`,
      run.sessions.map((one) => one.session),
    )
  const probe = probes.find(({ id }) => id === probeId)
  if (!probe)
    throw notFound(
      `The session "${session}" has no probe "${probeId}"`,
      probes.map(({ id }) => id),
    )
  const labels = unique(run.manifest.arms.map((arm) => arm.strategy))
  if (strategy !== undefined && !labels.includes(strategy))
    throw notFound(`${dir} has no strategy "${strategy}"`, labels)
  const arms = run.manifest.arms.filter((arm) => arm.strategy === (strategy ?? arm.strategy))
  const isAtWindow = (arm: Arm): boolean => window === undefined || windowName(arm) === String(window)
  if (!arms.some(isAtWindow))
    throw notFound(
      `${dir} has no window ${window}${strategy === undefined ? '' : ` for "${strategy}"`}`,
      unique(arms.map(windowName)),
    )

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
      .filter((row) => row.info === probe && row.strategy === (strategy ?? row.strategy) && isAtWindow(row))
      .map((row) => ({
        row,
        context: row.context === undefined ? undefined : contextText(row.context, texts),
        summary: textOf(row.summary),
        blamedSummary: row.loss?.summary === undefined ? undefined : textOf(row.blamedSummary),
      })),
  }
}

function notFound(what: string, known: readonly string[]): InputError {
  return new InputError(
    `${what}. It has ${known.slice(0, 8).join(', ') || 'none'}${known.length > 8 ? ' and more: see probes.csv' : ''}.`,
  )
}
