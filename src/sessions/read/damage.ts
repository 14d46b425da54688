import { basename } from 'node:path'
import { firstFew } from '../../support/wording.js'
import { plural } from '../../text/figures.js'

/** Input that could not be read, and was left out with a warning. */
export interface Damage {
  file: string
  /** `files` may also be a folder, or the rest of a file whose first sessions were read. */
  cost: 'files' | 'sessions' | 'lines'
}

/** How much of the input was left out as unreadable. `sessions` are those of files that hold several. */
export interface Skipped extends Record<Damage['cost'], number> {
  /** The names of the files concerned. */
  names: string[]
}

/** What the reading of one file is told, and whom it tells. */
export interface ReadContext {
  /** All the files that are being read. */
  files: readonly string[]
  warn(message: string): void
  /** Counts and reports a part of the file that is left out. `why` starts with its place in the file. */
  lose(cost: 'sessions' | 'lines', why: string): void
}

export function withDamage(skipped: Skipped | undefined, { file, cost }: Damage): Skipped {
  const total = skipped ?? { files: 0, sessions: 0, lines: 0, names: [] }
  const name = basename(file)
  return { ...total, [cost]: total[cost] + 1, names: total.names.includes(name) ? total.names : [...total.names, name] }
}

export function describeSkipped({ files, sessions, lines, names }: Skipped): string {
  const parts = [
    files && plural(files, 'file'),
    sessions && plural(sessions, 'session'),
    lines && plural(lines, 'line'),
  ]
  return `Skipped as unreadable: ${parts.filter(Boolean).join(', ')} (${firstFew(names)}).`
}
