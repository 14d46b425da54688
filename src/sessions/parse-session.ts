import { memoize } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { quote } from '../support/wording.js'
import { isoDate } from '../text/dates.js'
import { checkSession, UniqueIds } from './check-session.js'
import type { Draft, DraftCompaction } from './formats/format.js'
import { readOwnFormat } from './formats/own-format.js'
import { type Compaction, type Message, type Session, versionOf } from './session.js'

interface SessionOptions {
  id: string
  /** How errors name the session. */
  source: string
  /** Recorded ids repeat through nobody's fault; ids that an author wrote must not. */
  repeatedIds: 'rename' | 'refuse'
  /** With this, a date that cannot be read is left out and not refused. */
  onBadDate?(written: string): void
}

/** The one checked form of a session, whatever its format: ids filled in, keys in order, nothing empty. */
export function toSession(draft: Draft, options: SessionOptions): Session {
  const messages = toMessages(draft.messages, options)
  const idOf = settledIds(draft, messages)
  const fields = defined<Omit<Session, 'version'>>({
    id: options.id,
    system: draft.system || undefined,
    messages,
    compactions: unlessEmpty(draft.compactions?.map((compaction) => toCompaction(compaction, idOf))),
    trims: unlessEmpty(draft.trims?.map((trim) => toCompaction(trim, idOf))),
    probes: unlessEmpty(
      draft.probes?.map((one) => defined({ ...one, cues: unlessEmpty(one.cues), stale: unlessEmpty(one.stale) })),
    ),
  })
  const session = { version: versionOf(fields), ...fields }
  checkSession(session, options.source)
  return session
}

function toMessages(messages: Draft['messages'], { repeatedIds, source, onBadDate }: SessionOptions): Message[] {
  const items = [...messages, ...messages.flatMap(({ toolCalls = [] }) => toolCalls)]
  const ids = new UniqueIds(items.map(({ id }) => id?.trim()))
  const used = new Set<string>()
  const idFor = (written: string | undefined, position: string): string => {
    const id = written?.trim()
    if (!id) return ids.fresh(position)
    if (repeatedIds === 'rename' && used.has(id)) return ids.fresh(id)
    used.add(id)
    return id
  }

  // Messages choose first, since compactions cite them.
  const named = messages.map((message, index) => ({ message, id: idFor(message.id, `m${index + 1}`) }))
  const readDate = memoize(isoDate)
  const isoOf = (written: string, id: string): string | undefined => {
    const reading = readDate(written)
    if ('iso' in reading) return reading.iso
    if (onBadDate) return void onBadDate(written)
    throw new InputError(`${source}: the date of message ${quote(id)}, ${quote(written)}, ${reading.problem}.`)
  }
  let calls = 0
  return named.map(({ id, message: { role, content, at, speaker, toolCalls = [] } }) =>
    defined<Message>({
      id,
      role,
      content,
      at: at ? isoOf(at, id) : undefined,
      speaker: speaker || undefined,
      toolCalls: unlessEmpty(
        toolCalls.map(({ id, name, args, result }) =>
          defined({ id: idFor(id, `c${++calls}`), name: name.trim() || 'tool', args: args ?? undefined, result }),
        ),
      ),
    }),
  )
}

/** The id that each of the draft's messages and calls was given. */
function settledIds(draft: Draft, messages: readonly Message[]): Map<unknown, string> {
  if (![draft.compactions, draft.trims].flat().some((cut) => cut?.kept)) return new Map()
  const drafted = draft.messages.flatMap((message) => [message, ...(message.toolCalls ?? [])])
  const settled = messages.flatMap((message) => [message, ...(message.toolCalls ?? [])])
  return new Map(settled.map(({ id }, index) => [drafted[index], id]))
}

function toCompaction(compaction: DraftCompaction, idOf: ReadonlyMap<unknown, string>): Compaction {
  const { after, summary, keptFrom, kept, putBack, unseenTokens } = compaction
  return defined({
    after,
    summary: summary || undefined,
    keptFrom,
    kept: unlessEmpty(kept?.map((item) => idOf.get(item) ?? String(item))),
    putBack: putBack || undefined,
    unseenTokens: unseenTokens || undefined,
  })
}

function unlessEmpty<T>(items: T[] | undefined): T[] | undefined {
  return items?.length ? items : undefined
}

function defined<T extends object>(fields: T): T {
  const kept = {} as T
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key]
  return kept
}

/**
 * Checks a value in the bothways format and fills in its defaults. `source` names it in errors, and is its id if it
 * has none. Unknown fields are refused.
 */
export function parseSession(value: unknown, source: string): Session {
  const draft = readOwnFormat(value, source)
  return toSession(draft, { id: draft.id ?? source, source, repeatedIds: 'refuse' })
}
