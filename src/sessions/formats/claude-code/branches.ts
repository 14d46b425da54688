import { groupBy } from '../../../support/collections.js'
import { ancestry } from '../parts/ancestry.js'
import { blocksOf, textOf } from '../parts/content.js'
import { type Fields, stringOf } from '../parts/fields.js'
import { contentOf, partsOf } from './text.js'

/**
 * Leaves out what a rewind abandoned: two prompts share a parent, and only one is live. Walking up from the last
 * record would lose far more, as parallel tool results fork too and some parents are not in the file.
 */
export function withoutAbandoned(records: readonly Fields[]): Fields[] {
  const linked = records.filter((record) => idOf(record) !== undefined)
  const parents = new Map(linked.map((record) => [idOf(record), parentOf(record)]))
  const live = ancestry(stringOf(linked.at(-1)?.uuid), (id) => parents.get(id))
  const abandoned = new Set<string | undefined>()
  for (const [parent, prompts] of groupBy(linked.filter(isPrompt), parentOf)) {
    if (parent === undefined) continue
    const kept = prompts.findLast((prompt) => live.has(idOf(prompt) ?? '')) ?? prompts.at(-1)
    for (const prompt of prompts) if (prompt !== kept) abandoned.add(idOf(prompt))
  }

  // A record outside the tree, such as queued text, shares the fate of the one before it.
  let isLive = true
  return records.filter((record) => {
    const id = idOf(record)
    if (id === undefined) return isLive
    isLive = !abandoned.has(id) && !abandoned.has(parentOf(record))
    if (!isLive) abandoned.add(id)
    return isLive
  })
}

/** Resuming a session can write its records a second time. */
export function withoutRepeats(records: readonly Fields[]): Fields[] {
  const seen = new Map<string, Fields[]>()
  return records.filter((record) => {
    if (idOf(record) === undefined) return true
    const key = JSON.stringify([record.uuid, record.type, record.timestamp])
    const alike = seen.get(key) ?? []
    if (alike.some((other) => gistOf(other) === gistOf(record))) return false
    seen.set(key, [...alike.slice(-1), record])
    return true
  })
}

/** Leaves out thinking and results, which a second copy may have lost. */
function gistOf(record: Fields): string {
  const blocks = blocksOf(contentOf(record))
  return JSON.stringify([textOf(blocks), blocks.flatMap(({ id, tool_use_id }) => id ?? tool_use_id ?? [])])
}

function idOf(record: Fields): string | undefined {
  return stringOf(record.uuid)
}

function parentOf(record: Fields): string | undefined {
  return stringOf(record.parentUuid, record.logicalParentUuid)
}

function isPrompt(record: Fields): boolean {
  if (record.type !== 'user' || record.isCompactSummary) return false
  const sources = partsOf(record).map(({ from }) => from)
  return sources.includes('user') && !sources.includes('tool')
}
