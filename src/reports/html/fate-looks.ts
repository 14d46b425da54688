import type { Fate } from '../../details/fate/fate.js'

/** Worst first. The marks, and the borders of `.fate`, tell the fates apart without colour. */
export const FATE_LOOKS: readonly { fate: Fate; name: string; mark: string }[] = [
  { fate: 'lost', name: 'Lost', mark: '✕' },
  { fate: 'unclear', name: 'Unclear', mark: '?' },
  { fate: 'kept', name: 'Kept', mark: '✓' },
]
