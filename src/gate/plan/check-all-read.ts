import type { PreparedData } from '../../run/plan/prepare-data.js'
import { describeSkipped } from '../../sessions/read/damage.js'
import { InputError } from '../../support/errors.js'

/** In CI only the exit code is seen, and a pass on part of the sessions would be taken for a pass on all. */
export function checkAllRead({ skipped }: PreparedData): void {
  if (!skipped || skipped.files + skipped.sessions === 0) return
  throw new InputError(
    `${describeSkipped(skipped)} The gate does not judge on fewer sessions than it was given. Mend the files, or pass over them with --exclude.`,
  )
}

/** A baseline lists its sessions, so an unreadable file matters only where one of those is gone. */
export function checkNoneLost(earlier: readonly { id: string }[], data: PreparedData): void {
  const present = new Set(data.listed.map(({ id }) => id))
  if (earlier.some(({ id }) => !present.has(id))) checkAllRead(data)
}
