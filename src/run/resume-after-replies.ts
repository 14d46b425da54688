import { existsSync, rmSync } from 'node:fs'
import { join, sep } from 'node:path'
import { RepliesAwaited } from '../models/answer-folder.js'
import { Results } from '../store/run-log.js'
import { writeWholeFile } from '../support/files.js'
import type { BenchOptions } from './options.js'

const WAITING = '.bothways-waiting'

/** Runs a command so that, after it has stopped to wait for a `files:` model, the very same command goes on. */
export async function resumeAfterReplies<O extends Pick<BenchOptions, 'out' | 'resume'>, T>(
  options: O,
  command: (options: O) => Promise<T>,
): Promise<T> {
  const mark = options.out && join(options.out, WAITING)
  const wasWaiting = mark && existsSync(mark)
  try {
    const result = await command(wasWaiting ? { ...options, resume: true } : options)
    if (wasWaiting) rmSync(mark, { force: true })
    return result
  } catch (error) {
    if (!(error instanceof RepliesAwaited)) throw error
    if (mark) writeWholeFile(mark, '')
    else if (options.out === undefined) await removeUnpaid(error.runDirs)
    throw error
  }
}

/** With no `--out`, each try makes a new folder under runs/. It is worth keeping only as the record of a bill. */
async function removeUnpaid(runDirs: readonly string[]): Promise<void> {
  for (const dir of runDirs) if ((await Results.read(dir)).spend.length > 0) return
  const [runs, name] = runDirs[0]?.split(sep) ?? []
  if (runs === 'runs' && name) rmSync(join(runs, name), { recursive: true, force: true })
}
