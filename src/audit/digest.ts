// What a judge is shown of one compaction. Sizes are in bytes, of which about 3.7 make a token in most languages.
import { sum } from '../support/collections.js'
import { isToolCall, sourceOf } from '../turns/turn.js'
import { type Cut, type History, type HistoryItem, isFromUser } from './history.js'

/** The agent's earlier words get what the other parts leave of this, within their own bounds. */
const WHOLE = 62_000
const AGENT_BEFORE = { least: 5000, most: 20_000 }
const ROOM = { user: 26_000, calls: 2000, earlierSummary: 18_000, held: 5000, after: 4000 }
/** A message that is cut shorter than this says nothing. */
const SHORTEST = 300
const LONGEST_CALL = 200
/** A shorter remark beside a call only announces it. */
const SHORTEST_REMARK = 160
const LOOKS = /read|view|grep|glob|search|find|^ls$|task(?:get|list|output)/i
const EDITS = /edit|write|patch/i

/** The digest, and the items that it shows a part of. The summary is whole, and each of the user's messages is there. */
export function digestOf({ session, items }: History, cut: Cut): { text: string; shown: Set<HistoryItem> } {
  const { past, following, before, after } = cut
  const texts = new Map<HistoryItem, string>()
  const show = (chosen: readonly HistoryItem[], room: number, shortest = SHORTEST): void => {
    for (const [index, text] of fit(chosen.map(wordsOf), room, shortest).entries())
      if (chosen[index]) texts.set(chosen[index], text)
  }
  const isRemark = (item: HistoryItem): boolean => {
    const next = items[item.position + 1]
    const isBesideCall = next !== undefined && isToolCall(next)
    return sourceOf(item) === 'assistant' && item.text.length > (isBesideCall ? SHORTEST_REMARK : 0)
  }
  const showUsers = (stretch: readonly HistoryItem[], room: number): void => {
    const messages = stretch.filter(isFromUser)
    show(messages, Math.max(room, messages.length * SHORTEST))
  }

  showUsers(past, ROOM.user)
  show(callsIn(past, false).reverse(), ROOM.calls, LONGEST_CALL)
  showUsers(following, ROOM.after)
  show(following.filter(isRemark), ROOM.after * 1.5)
  show([...callsIn(following, false), ...callsIn(following, true)], ROOM.after, LONGEST_CALL)
  const attached = after.items.filter(({ position }) => position >= cut.next)
  const besides = [session.system, after.putBack, ...attached.map(wordsOf)].flatMap((text) => text || [])
  const held = fit(besides, ROOM.held, SHORTEST).join('\n\n')
  const earlier = clip(before.summary ?? '', ROOM.earlierSummary)
  const left = WHOLE - sum([after.summary ?? '', earlier, held, ...texts.values()].map(bytes))
  show(past.filter(isRemark).reverse(), Math.min(AGENT_BEFORE.most, Math.max(AGENT_BEFORE.least, left)))

  const kept = new Set(after.items)
  const lines = (stretch: readonly HistoryItem[]): string =>
    stretch
      .filter((item) => texts.has(item))
      .map((item) => `[${sourceOf(item)}, turn ${item.turn + 1}${kept.has(item) ? ', KEPT' : ''}] ${texts.get(item)}`)
      .join('\n\n')
  const parts = { before: lines(past), earlier_summary: earlier, summary: after.summary, also_held: held }
  const text = Object.entries({ ...parts, after: lines(following) })
    .flatMap(([name, body]) => (body ? `<${name}>\n${body}\n</${name}>` : []))
    .join('\n\n')
  return { text, shown: new Set(texts.keys()) }
}

/** Calls that only look do no harm, and the start of an edit says less than a command does. */
function callsIn(stretch: readonly HistoryItem[], areEdits: boolean): HistoryItem[] {
  return stretch.filter((item) => isToolCall(item) && !LOOKS.test(item.tool) && EDITS.test(item.tool) === areEdits)
}

function wordsOf(item: HistoryItem): string {
  return isToolCall(item) ? clip(item.callText.replace(/^tool /, '').trim(), LONGEST_CALL) : item.content.trim()
}

function bytes(text: string): number {
  return Buffer.byteLength(text)
}

/** As many of the first texts as the room holds. The longest are cut to one length, which is at least `shortest`. */
function fit(texts: readonly string[], room: number, shortest: number): string[] {
  let used = 0
  const taken = texts.filter((text) => {
    used += Math.min(bytes(text), shortest)
    return used <= room
  })
  const sizes = taken.map(bytes).sort((a, b) => a - b)
  let left = room
  for (const [index, size] of sizes.entries()) {
    const share = left / (sizes.length - index)
    if (size > share) return taken.map((text) => clip(text, share))
    left -= size
  }
  return taken
}

/** Cuts the middle out, since people write before and after what they paste, and agents end with their conclusion. */
function clip(text: string, room: number): string {
  if (bytes(text) <= room) return text
  const third = Math.floor((text.length * room) / bytes(text) / 3)
  return `${text.slice(0, 2 * third)} […] ${text.slice(text.length - third)}`.replace(/\p{Cs}/gu, '')
}
