// What code can know of a compaction: its size, the files that were read again, and whether it looped.
import { memoize, sum } from '../support/collections.js'
import { fieldsOf, stringOf } from '../support/fields.js'
import type { CountTokens } from '../text/tokenizer.js'
import { type Held, tokensHeld } from '../turns/place-compactions.js'
import { isToolCall, type TurnToolCall } from '../turns/turn.js'
import type { AuditedCompaction, Rereads } from './audit-result.js'
import type { Cut, History, HistoryItem } from './history.js'

/** Agents read files again all the time, so as many turns before a compaction show what is usual. */
export const REREAD_TURNS = 20
/** A compaction that helps makes room for dozens of turns. */
const MOST_TURNS_IN_A_LOOP = 5

export function compactionMeasurer(history: History, countTokens: CountTokens): (cut: Cut) => AuditedCompaction {
  const { session, items, cuts } = history
  const tokensOf = memoize((item: HistoryItem) => countTokens(item.text))
  const sizeOf = (held: Held): number => tokensHeld(held, session, countTokens, tokensOf)
  const again = rereadsIn(items)
  const rereads = (within: readonly HistoryItem[]): Rereads => ({
    tokens: sum(within.filter((item) => again.has(item)).map(tokensOf)),
    turns: new Set(within.map(({ turn }) => turn)).size,
  })
  const isSoonAfter = (index: number): boolean =>
    (cuts[index]?.turn ?? Infinity) - (cuts[index - 1]?.turn ?? -Infinity) <= MOST_TURNS_IN_A_LOOP
  // Two in a row happen when a user compacts by hand and the agent does too, so a loop takes three.
  const isMiddleOfLoop = (index: number): boolean => isSoonAfter(index) && isSoonAfter(index + 1)

  return ({ number, turn, next, past, before, after, compaction }) => ({
    number,
    turn: turn + 1,
    at: session.messages.find(({ id }) => id === compaction.after)?.at,
    summary: after.summary,
    tokensBefore: sizeOf(before),
    tokensAfter: after.summary === undefined ? undefined : sizeOf(after),
    unseenTokens: compaction.unseenTokens,
    inLoop: [number - 2, number - 1, number].some(isMiddleOfLoop),
    rereadBefore: rereads(past.filter((item) => item.turn > turn - REREAD_TURNS)),
    rereadAfter: rereads(items.slice(next).filter((item) => item.turn < (items[next]?.turn ?? 0) + REREAD_TURNS)),
  })
}

/** Lines of a file, from 1. */
interface FileRead {
  path: string
  first: number
  last: number
}

function rereadsIn(items: readonly HistoryItem[]): Set<HistoryItem> {
  const again = new Set<HistoryItem>()
  const readsOf = memoize((_path: string): FileRead[] => [])
  for (const item of items) {
    const read = isToolCall(item) && item.result !== undefined && readOf(item)
    if (!read) continue
    if (readsOf(read.path).some(({ first, last }) => first <= read.last && read.first <= last)) again.add(item)
    readsOf(read.path).push(read)
  }
  return again
}

const READING_TOOL = /^(?:read|view|open)(?:_?file)?$/i
const SHELL_READ =
  /^(?:cd \S+ && )?(?:cat(?: -n)?|nl(?: -ba)?|head(?: -n ?\d+| -\d+)?|sed -n \S+) ['"]?([^\s'"<>|-][^\s'"<>|]*)['"]?(?: \| (?:sed|head) .*)?$/

/** What the call read, if all that it did was to read a file. */
function readOf({ tool, args }: TurnToolCall): FileRead | undefined {
  const fields = fieldsOf(args)
  const command = fields.command ?? fields.cmd
  const path = stringOf(fields.file_path, fields.path, fields.absolute_path, fields.filePath, fields.target_file)
  if (path && (READING_TOOL.test(tool) || command === 'view')) {
    const first = Number(fields.offset) || 1
    return { path, first, last: first + (Number(fields.limit) || Infinity) - 1 }
  }
  // Codex passes a line as the last word of `bash -lc …`.
  const line = (Array.isArray(command) ? command.join(' ').replace(/^\S+ -l?c /, '') : (stringOf(command) ?? '')).trim()
  const file = SHELL_READ.exec(line)?.[1]
  if (!file) return undefined
  const [, first = 1, last, headLines] = /(?<!\d)(\d+),(\d+)p|head -(?:n ?)?(\d+)/.exec(line) ?? []
  return { path: file, first: Number(first), last: Number(last ?? headLines ?? Infinity) }
}
