// Checks that the `pi` preset cuts where pi's own package does. The package is large, so it is no dependency:
// npm install --prefix /tmp/pi --ignore-scripts @earendil-works/pi-coding-agent@1.10.0
// pnpm tsx scripts/check-pi-cuts.ts /tmp/pi PATHS…

import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { openai } from '../src/messages/formats.js'
import { partsOf } from '../src/messages/parts.js'
import { readSessions } from '../src/sessions/read/read-sessions.js'
import type { FunctionContext } from '../src/strategies/plugins/message-function.js'
import type { ChatMessage } from '../src/strategies/presets/define-preset.js'
import { compactAsPi } from '../src/strategies/presets/pi.js'
import { sum } from '../src/support/collections.js'
import { toTurns } from '../src/turns/to-turns.js'
import { writeMessages } from '../src/turns/write-messages.js'

// The package's root does not export this function.
const COMPACTION = 'node_modules/@earendil-works/pi-coding-agent/dist/core/compaction/index.js'
/** The context at which both compact, and how much they keep. The last is pi's default at a window of 200,000. */
const SIZES = [
  [2000, 500],
  [8000, 2000],
  [30_000, 8000],
  [60_000, 20_000],
  [183_616, 20_000],
] as const

interface Preparation {
  firstKeptEntryId: string
  isSplitTurn: boolean
  messagesToSummarize: unknown[]
  turnPrefixMessages: unknown[]
}

const [prefix, ...paths] = process.argv.slice(2)
if (!prefix || paths.length === 0) {
  console.log('Skipped: name the folder where pi is installed, and then the transcripts.')
  process.exit(0)
}
const pi: { prepareCompaction(entries: object[], settings: object): Preparation | undefined } = await import(
  pathToFileURL(join(resolve(prefix), COMPACTION)).href
)

const tallies = SIZES.map(([threshold, keep]) => ({ threshold, keep, cuts: 0, midTurn: 0, agree: 0 }))
let sessions = 0
for await (const { session } of readSessions(paths)) {
  const turns = toTurns(session.messages, () => 0)
  const messages = writeMessages(openai, turns) as ChatMessage[]
  for (const tally of tallies) await compareCuts(session.id, messages, tally)
  sessions++
}
console.log(`${sessions} sessions`)
console.table(tallies)
process.exitCode = tallies.every(({ cuts, agree }) => cuts === agree) ? 0 : 1

/** Plays a session through both. Each goes on from its own cut, so one difference shows in the later ones too. */
async function compareCuts(id: string, messages: ChatMessage[], tally: (typeof tallies)[number]): Promise<void> {
  const entries: object[] = []
  const log = (entry: object, name: string): void => {
    const parentId = (entries.at(-1) as { id: string } | undefined)?.id ?? null
    entries.push({ ...entry, id: name, parentId, timestamp: new Date(0).toISOString() })
  }
  let held: ChatMessage[] = []
  for (const [index, message] of messages.entries()) {
    // pi looks before a prompt, and after each batch of results.
    const looks = message.role === 'user' || (message.role === 'assistant' && held.at(-1)?.role === 'tool')
    if (looks && roughTokens(held) > tally.threshold) {
      const theirs = pi.prepareCompaction(entries, { enabled: true, reserveTokens: 0, keepRecentTokens: tally.keep })
      const pending = message.role === 'user' ? [message] : []
      const ours = await ourCut([...held, ...pending], tally.keep)
      const kept = ours.messages.slice(0, ours.messages.length - pending.length)
      if (theirs || ours.calls > 0) {
        const theirCalls = [theirs?.messagesToSummarize, theirs?.turnPrefixMessages].filter((part) => part?.length)
        const firstKept = String(messages.indexOf(kept[1] as ChatMessage))
        const agrees = firstKept === theirs?.firstKeptEntryId && ours.calls === theirCalls.length
        if (!agrees) console.log(`${id}, before message ${index}: ours ${firstKept}, pi's ${theirs?.firstKeptEntryId}`)
        tally.cuts++
        tally.agree += Number(agrees)
        tally.midTurn += Number(theirs?.isSplitTurn ?? false)
      }
      if (theirs)
        log(
          { type: 'compaction', summary: 'A summary.', tokensBefore: 0, firstKeptEntryId: theirs.firstKeptEntryId },
          `c${index}`,
        )
      held = kept
    }
    held.push(message)
    log({ type: 'message', message: asPi(message) }, String(index))
  }
}

/** Has the preset compact now, whatever its trigger says. */
async function ourCut(
  messages: ChatMessage[],
  keepTokens: number,
): Promise<{ messages: ChatMessage[]; calls: number }> {
  let calls = 0
  const context: Partial<FunctionContext> = {
    budget: 0,
    prompt: '',
    countTokens: () => 1,
    parameters: { trigger: 1, keepTokens },
    async summarize() {
      calls++
      return 'A summary.'
    },
  }
  return { messages: await compactAsPi(messages, context as Parameters<typeof compactAsPi>[1]), calls }
}

/** It only picks the moments at which the two are compared. */
function roughTokens(messages: readonly ChatMessage[]): number {
  const sizeOf = ({ content, tool_calls = [] }: ChatMessage): number =>
    content.length + sum(tool_calls.map((call) => call.function.arguments.length))
  return sum(messages.map(sizeOf)) / 4
}

function asPi(message: ChatMessage): object {
  const content = [{ type: 'text', text: message.content }]
  if (message.role === 'tool') return { role: 'toolResult', toolCallId: message.tool_call_id, content }
  const calls = partsOf(message).calls.map(({ id, name, args }) => ({ type: 'toolCall', id, name, arguments: args }))
  return { role: message.role, content: [...content, ...calls] }
}
