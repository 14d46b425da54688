import { setImmediate } from 'node:timers/promises'
import { RunStopped } from '../models/model.js'

const LONGEST_STRETCH_MS = 50
let lastPause = 0

/** A replay with no model never waits for anything, and would keep Ctrl-C and the progress bar from being heard. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - lastPause < LONGEST_STRETCH_MS) return
  await setImmediate()
  lastPause = performance.now()
  if (signal?.aborted) throw new RunStopped('interrupted', 'Interrupted.')
}
