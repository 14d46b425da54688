import type { PlacedCompaction } from '../../turns/place-compactions.js'
import type { Turn } from '../../turns/turn.js'
import { detailsAt } from '../details-at.js'
import { DETAILS_OFFERED, restoredText } from './restored-text.js'

/** What the hook would have put back after each of a session's compactions. */
export function restoredAt(turns: readonly Turn[], compactions: readonly PlacedCompaction[]): string[] {
  const positions = compactions.map(({ next }) => next)
  return detailsAt(turns, positions, DETAILS_OFFERED).map((details, index) =>
    restoredText(details, positions[index - 1] ?? 0),
  )
}
