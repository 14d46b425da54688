import type { Detail } from '../../details/detail.js'
import { detailsAt } from '../../details/details-at.js'
import type { Probe } from '../../sessions/session.js'
import { sha256 } from '../../support/hash.js'
import { RECENT_TURNS, type SessionIndex, type SessionItem } from '../session-index.js'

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
  )
  const toProbes = (details: readonly Detail[], most: number, after: string | undefined): Probe[] =>
    details
      .filter(({ weight }) => weight >= LEAST_WEIGHT)
      .slice(0, most)
      .sort((a, b) => a.item.position - b.item.position)
      .map(({ kind, point: statement, item }) => {
        const evidence = [index.idOf(item)]
        // Two runs are compared by ids, so an id has to mean the same probe whatever else is mined.
        const id = `${kind}-${sha256(JSON.stringify([statement, evidence, after])).slice(0, 8)}`
        return { id, kind, statement, answers: [], evidence, after, origin: 'mined' }
      })

  const share = Math.min(MOST_AT_ONE_MOMENT, Math.ceil(MOST_AT_ALL_COMPACTIONS / resumptions.length))
  const resuming = resumptions.map((resumed, place) => toProbes(standing[place] ?? [], share, index.idOf(resumed)))
  const last = turns.length - 1
  // What the last compaction lost would count as lost twice.
  const asked = new Set(resuming.at(-1)?.map(({ statement }) => statement))
  const older = (standing.at(-1) ?? []).filter(
    ({ item, point }) => !asked.has(point) && (items[item.position]?.turn ?? last) <= last - RECENT_TURNS,
  )
  const probes = [...resuming.flat(), ...toProbes(older, MOST_AT_ONE_MOMENT, index.endOf(last))]
  return [...new Map(probes.map((probe) => [probe.id, probe])).values()]
}
