import type { Detail } from '../../details/detail.js'
import { detailsAt } from '../../details/details-at.js'
import type { Probe } from '../../sessions/session.js'
import { RECENT_TURNS, type SessionIndex, type SessionItem } from '../session-index.js'
import { withContentId } from './content-id.js'

const MOST_AT_ONE_MOMENT = 20
const MOST_AT_ALL_COMPACTIONS = 80
/** Lighter details only fill up a list. */
const LEAST_WEIGHT = 0.35

/** The details that matter, as `statement` probes: asked where the session resumes after a compaction, and at its end. */
export function mineStatements(index: SessionIndex, resumptions: readonly SessionItem[]): Probe[] {
  const { turns, items } = index
  const standing = detailsAt(
    turns,
    [...resumptions, { position: items.length }].map(({ position }) => position),
    Number.POSITIVE_INFINITY,
  ).map((details) => details.filter(({ weight }) => weight >= LEAST_WEIGHT))
  const share = Math.min(MOST_AT_ONE_MOMENT, Math.ceil(MOST_AT_ALL_COMPACTIONS / resumptions.length))
  const resuming = resumptions.map((resumed, place) =>
    statementProbes(index, standing[place] ?? [], share, index.idOf(resumed)),
  )
  const last = turns.length - 1
  // What the last compaction lost would count as lost twice.
  const asked = new Set(resuming.at(-1)?.map(({ statement }) => statement))
  const older = (standing.at(-1) ?? []).filter(
    ({ item, point }) => !asked.has(point) && (items[item.position]?.turn ?? last) <= last - RECENT_TURNS,
  )
  const probes = [...resuming.flat(), ...statementProbes(index, older, MOST_AT_ONE_MOMENT, index.endOf(last))]
  return [...new Map(probes.map((probe) => [probe.id, probe])).values()]
}

/** The best of the details, in the session's order, to be asked after the item with that id. */
export function statementProbes(
  index: SessionIndex,
  details: readonly Detail[],
  most: number,
  after: string | undefined,
): Probe[] {
  return details
    .slice(0, most)
    .sort((a, b) => a.item.position - b.item.position)
    .map(({ kind, point: statement, item }) =>
      withContentId({ kind, statement, answers: [], evidence: [index.idOf(item)], after, origin: 'mined' }),
    )
}
