import { parse } from 'node:path'
import { groupBy, unique } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { firstFew, quote } from '../../support/wording.js'
import { plural } from '../../text/figures.js'
import { UniqueIds } from '../check-session.js'
import { toSession } from '../parse-session.js'
import type { Session } from '../session.js'
import { Traces } from '../traces/traces.js'
import type { Damage, ReadContext } from './damage.js'
import { Exclusions, type FoundFile, findFiles } from './find-files.js'
import { type FoundSession, readDrafts } from './read-drafts.js'
import { FORMAT_NAMES, isAgentsRecord } from './recognise-format.js'

/** Makes one line of the warnings that are the same, or the same up to a colon. */
function groupWarnings(warnings: readonly string[]): string[] {
  const topicOf = (warning: string): string => /^[^(]*?(?=: )/.exec(warning)?.[0] ?? warning
  return [...groupBy(warnings, topicOf)].map(([topic, alike]) => {
    const details = unique(alike.map((warning) => warning.slice(topic.length + 2)).filter(Boolean))
    const times = alike.length > Math.max(details.length, 1) ? ` (${alike.length} times)` : ''
    return `${topic}${times}${details.length > 0 ? `: ${firstFew(details)}` : ''}`
  })
}

export interface ReadOptions {
  /** Files and folders to pass over: paths, or globs that match the end of one. */
  exclude?: readonly string[]
  warn?(message: string): void
  /** Told of each line, session or file that is left out as unreadable. Each is in a warning too. */
  onDamage?(damage: Damage): void
}

/** Two sessions claim one id, and there is no telling which of them is at fault. */
class DuplicateError extends InputError {}

/**
 * Reads files and folders in any known format, one checked session at a time. A damaged line of a transcript costs that
 * line, and a bad file in a folder costs that file. A bad file that is named is refused.
 */
export async function* readSessions(
  paths: readonly string[],
  { exclude, warn = () => {}, onDamage = () => {} }: ReadOptions = {},
): AsyncGenerator<{ session: Session; file: string }> {
  const excluded = new Exclusions(exclude)
  const found = await findFiles(paths, excluded)
  for (const pattern of excluded.unused) warn(`--exclude ${quote(pattern)} matches no file or folder.`)
  const files = found.map(({ file }) => file)
  const check = sessionChecker()
  const traces = new Traces()
  const others: { file: string; as: string }[] = []
  let firstBad: InputError | undefined
  let sessions = 0

  async function* sessionsOf(one: FoundFile, context: ReadContext): AsyncGenerator<Session> {
    if (one.error) throw one.error
    for await (const reading of readDrafts(one, context, traces)) {
      if ('skipped' in reading) {
        others.push({ file: one.file, as: reading.skipped })
        continue
      }
      try {
        const session = check(reading, one.file, context.warn)
        if (session) yield session
      } catch (error) {
        if (!reading.position || !costsOnlyItself(error, one)) throw error
        firstBad ??= error
        context.lose('sessions', error.message.replace(`${one.file}, `, '').replace(/\.$/, ''))
      }
    }
  }

  /** A thread may go on in any file, so these come last. One that cannot be read costs only itself. */
  function* tracedSessions(): Generator<{ session: Session; file: string }> {
    const report = (file: string, message: string, isLost?: boolean): void => {
      warn(`${file}: ${message}`)
      if (!isLost) return
      firstBad ??= new InputError(`${file}: ${message}`)
      onDamage({ file, cost: 'sessions' })
    }
    for (const { file, format, draft } of traces.sessions(report)) {
      const context = { file, warn: (message: string) => report(file, message) }
      try {
        const session = check({ draft: () => draft(context), format, source: file }, file, context.warn)
        if (!session) continue
        sessions++
        yield { session, file }
      } catch (error) {
        if (!(error instanceof InputError)) throw error
        report(file, error.message.replace(`${file}: `, ''), true)
      }
    }
  }

  try {
    for (const one of found) {
      const { file } = one
      const warnings: string[] = []
      const lose: ReadContext['lose'] = (cost, why) => {
        warnings.push(`skipped ${cost === 'lines' ? 'a damaged line' : 'an unreadable session'}: ${why}`)
        onDamage({ file, cost })
      }
      let given = 0
      try {
        for await (const session of sessionsOf(one, { files, lose, warn: (text) => void warnings.push(text) })) {
          given++
          sessions++
          yield { session, file }
        }
      } catch (error) {
        if (!costsOnlyItself(error, one)) throw error
        firstBad ??= error
        warn(`${error.message} ${given > 0 ? 'The rest of the file is' : 'It is'} skipped.`)
        onDamage({ file, cost: 'files' })
      } finally {
        for (const warning of groupWarnings(warnings)) warn(`${file}: ${warning}`)
      }
    }
    yield* tracedSessions()
  } finally {
    if (others.length > 0) warn(describeOthers(others))
  }

  if (sessions > 0) return
  const cure = exclude?.length
    ? 'Check the paths and --exclude.'
    : `Name a file or folder in a known format: ${FORMAT_NAMES}.`
  throw firstBad ?? new InputError(`${firstFew(paths) || 'No path given'}: no session found. ${cure}`)
}

function costsOnlyItself(error: unknown, { isNamed }: FoundFile): error is InputError {
  return !isNamed && error instanceof InputError && !(error instanceof DuplicateError)
}

/** Gives each reading's checked session, under an id that no earlier one has. */
function sessionChecker(): (reading: FoundSession, file: string, warn: ReadContext['warn']) => Session | undefined {
  const ids = new UniqueIds()
  /** For each id that an author wrote, where it stands. */
  const sources = new Map<string, string>()
  return ({ draft: read, format, source, position }, file, warn) => {
    const draft = read()
    const recorded = isAgentsRecord(format)
    if (recorded && draft.messages.length === 0) return void warn('skipped a session with no messages')
    const written = draft.id?.trim()
    const id = ids.fresh(written || defaultId(file, position))
    const onBadDate = (date: string): void => warn(`left out a time that cannot be read: ${quote(date)}`)
    const session = toSession(draft, {
      ...{ id, source, repeatedIds: recorded ? 'rename' : 'refuse' },
      ...(format.unit === 'file' && format.isAgentLog && { onBadDate }),
    })
    if (written && !recorded) {
      const twice = `${source}: duplicate session id ${quote(written)}, as in ${sources.get(written)}.`
      if (sources.has(written)) throw new DuplicateError(`${twice} Rename or leave out one.`)
      sources.set(written, source)
      if (id !== written) warn(`renamed, since an earlier session took the id: ${quote(id)}`)
    }
    return session
  }
}

function defaultId(file: string, position: number | undefined): string {
  const name = parse(file).name.trim() || 'session'
  return position ? `${name}-${position}` : name
}

function describeOthers(skipped: readonly { file: string; as: string }[]): string {
  const groups = [...groupBy(skipped, ({ as }) => as)].map(([kind, files]) => {
    const names = firstFew(files.map(({ file }) => parse(file).base))
    return `${plural(files.length, kind)} (${names})`
  })
  return `Skipped as not sessions: ${groups.join('; ')}`
}
