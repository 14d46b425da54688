import type { AuditedDetail } from '../../../audit/audit-result.js'
import type { Fate } from '../../../details/fate/fate.js'

/** The one fate under which the page lists a detail: the worst that it met. */
export function standingOf({ lostIn, fates }: AuditedDetail): Fate {
  if (lostIn !== undefined) return 'lost'
  return fates.some(({ fate, counted }) => counted && fate === 'unclear') ? 'unclear' : 'kept'
}

/** Worst first. The marks, and the borders of `.fate`, tell the fates apart without colour. */
export const FATE_LOOKS: readonly { fate: Fate; name: string; mark: string }[] = [
  { fate: 'lost', name: 'Lost', mark: '✕' },
  { fate: 'unclear', name: 'Unclear', mark: '?' },
  { fate: 'kept', name: 'Kept', mark: '✓' },
]
