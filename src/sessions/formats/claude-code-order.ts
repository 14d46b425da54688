import { blocksOf, textOf } from '../../messages/content.js'
import { groupBy } from '../../support/collections.js'
import { ancestry, type Fields, stringOf } from '../../support/fields.js'
import { isBoundary } from './claude-code-compactions.js'
import { contentOf, utterancesOf } from './claude-code-text.js'

/**
 * Leaves out what a rewind abandoned: two prompts share a parent, and only one is live. Walking up from the last
 * record would lose far more, as parallel tool results fork too and some parents are not in the file.
 */
export function withoutAbandoned(records: readonly Fields[]): Fields[] {
  const linked = records.filter((record) => idOf(record) !== undefined)
  const parents = new Map(linked.map((record) => [idOf(record), parentOf(record)]))
  const live = ancestry(stringOf(linked.at(-1)?.uuid), (id) => parents.get(id))
  const abandoned = new Set<string | undefined>()
  const openings = openingPrompts(linked)
  const forkOf = (prompt: Fields) => (openings.has(prompt) ? `start of ${prompt.sessionId}` : parentOf(prompt))
  for (const [fork, prompts] of groupBy(linked.filter(isPrompt), forkOf)) {
    if (fork === undefined) continue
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

/** The prompts with only the harness's records above them. A rewind to the first prompt writes a second one. */
function openingPrompts(linked: readonly Fields[]): Set<Fields> {
  const isRoot = (record: Fields): boolean => record.parentUuid === null && parentOf(record) === undefined
  const openings = new Set<Fields>()
  // A reply always has a parent, unless the links were scrubbed.
  if (linked.some((record) => record.type === 'assistant' && isRoot(record))) return openings
  const preamble = new Set<string | undefined>()
  for (const record of linked) {
    if (!isRoot(record) && !preamble.has(parentOf(record))) continue
    if (isPrompt(record)) openings.add(record)
    else if (record.type !== 'assistant' && !isBoundary(record) && !record.isCompactSummary) preamble.add(idOf(record))
  }
  return openings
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
  return record.type === 'user' && !record.isCompactSummary && isFromPerson(record)
}

function isFromPerson(record: Fields): boolean {
  const sources = utterancesOf(record).map(({ from }) => from)
  return sources.includes('user') && !sources.includes('tool')
}

interface Queued {
  record: Fields
  text: string
  state: 'waiting' | 'recalled' | 'sent' | 'answered'
  /** The compaction that it waited through. */
  boundary?: Fields
  /** It may have left the queue. `state` can lag, since the harness's own notices leave with no record. */
  mayHaveLeft?: boolean
}

/**
 * Text typed while the agent works is queued. Some versions write it again on delivery and some do not, so this
 * leaves only the `enqueue` records that are the only copy. What waited through a compaction stands after it.
 */
export function withQueuedOnce(records: readonly Fields[]): Fields[] {
  const queued = queuedOnly(records)
  const held = groupBy(queued, ({ boundary }) => boundary)
  const inPlace = new Set(held.get(undefined)?.map(({ record }) => record))
  return withoutResent(records).flatMap((record) => {
    if (record.type === 'queue-operation') return inPlace.has(record) ? [record] : []
    return [record, ...(held.get(record) ?? []).map((one) => one.record)]
  })
}

/** A prompt that sets off a compaction can be written before it and again after it. The agent got the second. */
function withoutResent(records: readonly Fields[]): Fields[] {
  const resent = new Set<Fields | undefined>()
  const [unanswered, compacted] = [new Map<string, Fields>(), new Map<string, Fields>()]
  for (const record of records) {
    if (record.type === 'assistant') for (const prompts of [unanswered, compacted]) prompts.clear()
    else if (isBoundary(record)) for (const [text, prompt] of unanswered) compacted.set(text, prompt)
    else if (isPrompt(record)) {
      resent.add(compacted.get(spokenTextOf(record)))
      unanswered.set(spokenTextOf(record), record)
    }
  }
  return records.filter((record) => !resent.has(record))
}

function queuedOnly(records: readonly Fields[]): Queued[] {
  let queue: Queued[] = []
  const move = (from: Queued['state'], to: Queued['state'], count = queue.length) => {
    for (const queued of queue.filter(({ state }) => state === from).slice(0, count)) queued.state = to
  }

  // A fork's first prompt is queued above the history that it inherits, so those replies do not answer it.
  const opening = records.find(({ operation, uuid }) => operation === 'enqueue' || uuid !== undefined)
  const forkedAt = opening?.operation === 'enqueue' ? String(opening.timestamp ?? '') : ''
  let isInherited = true

  for (const record of records) {
    if (record.type === 'assistant') isInherited &&= String(record.timestamp) < forkedAt
    if (record.type === 'assistant' && isInherited) continue
    if (record.operation === 'enqueue') queue.push({ record, text: spokenTextOf(record), state: 'waiting' })
    else if (record.operation === 'popAll') move('waiting', 'recalled')
    else if (record.type === 'queue-operation') {
      move('waiting', 'sent', 1)
      const left = queue.find((one) => !one.mayHaveLeft && isFromPerson(one.record))
      if (left) left.mayHaveLeft = true
    } else if (record.type === 'assistant') move('sent', 'answered')
    else if (isBoundary(record)) {
      const waiting = queue.filter((one) => one.state === 'waiting' && !one.mayHaveLeft && isFromPerson(one.record))
      for (const queued of waiting) queued.boundary = record
    } else if (queue.length > 0) queue = withoutDelivered(queue, record)
  }
  return queue
}

function withoutDelivered(queue: readonly Queued[], record: Fields): Queued[] {
  // Several queued texts can arrive as the lines of one message.
  let lines = `\n${spokenTextOf(record)}\n`
  return queue.filter(({ text, state }) => {
    // After an answer, a prompt with the same words is a new one. Attachments and commands can be written late.
    if (state === 'answered' && record.type === 'user') return true
    if (!lines.includes(`\n${text}\n`)) return true
    lines = lines.replace(`\n${text}\n`, '\n')
    return false
  })
}

function spokenTextOf(record: Fields): string {
  const said = utterancesOf(record)
  const by = (speaker: string): string => said.flatMap(({ from, text }) => (from === speaker ? text : [])).join('\n')
  return (by('user') || by('system')).trim()
}
