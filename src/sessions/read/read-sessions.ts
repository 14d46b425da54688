import { parse } from 'node:path'
import { groupBy } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { UniqueIds } from '../schema/unique-ids.js'
import { counted, firstFew, quote } from '../schema/wording.js'
import type { Session } from '../session.js'
import { findFiles } from './find-files.js'
import { groupWarnings } from './group-warnings.js'
import { readDrafts } from './read-drafts.js'
import { FORMAT_NAMES, isRecorded } from './recognise-format.js'
import { toSession } from './to-session.js'

/** Reads files and folders in any known format, one checked session at a time. */
export async function* readSessions(
  paths: readonly string[],
  { warn = () => {} }: { warn?: (message: string) => void } = {},
): AsyncGenerator<{ session: Session; file: string }> {
  const ids = new UniqueIds()
  const sourceOfChosenId = new Map<string, string>()
  const skipped: { file: string; as: string }[] = []
  let sessions = 0

  try {
    for (const found of await findFiles(paths)) {
      const { file } = found
      const warnings: string[] = []
      try {
        for await (const reading of readDrafts(found, (warning) => warnings.push(warning))) {
          if ('skipped' in reading) {
            skipped.push({ file, as: reading.skipped })
            continue
          }
          const { draft, format, source, position } = reading
          const recorded = isRecorded(format)
          if (recorded && draft.messages.length === 0) {
            warnings.push('skipped a session with no messages')
            continue
          }
          const written = draft.id?.trim()
          const id = ids.fresh(written || defaultId(file, position))
          if (written && !recorded) {
            refuseDuplicate(written, source, sourceOfChosenId)
            if (id !== written) warnings.push(`renamed, since an earlier session took the id: ${quote(id)}`)
          }
          sessions++
          yield { session: toSession(draft, { id, source, repeatedIds: recorded ? 'rename' : 'refuse' }), file }
        }
      } finally {
        for (const warning of groupWarnings(warnings)) warn(`${file}: ${warning}`)
      }
    }
  } finally {
    if (skipped.length > 0) warn(describeSkipped(skipped))
  }

  if (sessions === 0) {
    throw new InputError(
      `${firstFew(paths) || 'No path given'}: no session found. Name a file or folder in a known format: ${FORMAT_NAMES}.`,
    )
  }
}

function defaultId(file: string, position: number | undefined): string {
  const name = parse(file).name.trim() || 'session'
  return position ? `${name}-${position}` : name
}

function refuseDuplicate(id: string, source: string, sources: Map<string, string>): void {
  const earlier = sources.get(id)
  if (earlier !== undefined) {
    throw new InputError(`${source}: duplicate session id ${quote(id)}, as in ${earlier}. Rename or leave out one.`)
  }
  sources.set(id, source)
}

function describeSkipped(skipped: readonly { file: string; as: string }[]): string {
  const groups = [...groupBy(skipped, ({ as }) => as)].map(([kind, files]) => {
    const names = firstFew(files.map(({ file }) => parse(file).base))
    return `${counted(files.length, kind)} (${names})`
  })
  return `Skipped as not sessions: ${groups.join('; ')}`
}
