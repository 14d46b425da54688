// The ways in which Gemini CLI shortens tool results, apart from summarising them.
import { sum } from '../../support/collections.js'
import type { FunctionContext } from '../plugins/message-function.js'
import { type ChatMessage, scaled, toolNames, withoutMiddle } from './define-preset.js'

const PROTECTED_TOKENS = 50_000
const LEAST_MASKED_TOKENS = 30_000
const LONGEST_CUT_RESULT = 40_000
const LONGEST_RESULT_BYTES = 64 * 1024
const COLLAPSE = { fromBytes: 256 * 1024, toBytes: 2048, sparedSteps: 3, sparedReadBytes: 64 * 1024 }
const CUT = '\n[The rest is left out]'
const MASKED = '[Masked. Its start and end:]\n'

// Gemini CLI's own tools, and what other agents call them.
const NEVER_MASKED = /^(activate_?)?skill$|^ask_?user|^(enter|exit)_?plan_?mode$/i
const SHELL = /shell|^bash$|^exec_command$/i
const READS =
  /^(read|get_internal_docs|(rip_)?grep|glob|search_file_content|find_files)$|read_(files?|many_files|(mcp_)?resource)$/i

/** What is done before every request. */
export function shrinkResults(history: ChatMessage[], context: FunctionContext): ChatMessage[] {
  return collapseOldResults(maskOldResults(capNewResults(history, context), context), context)
}

/** As a result comes in, a shell's loses its middle, and any other its end. */
function capNewResults(history: ChatMessage[], { budget }: FunctionContext): ChatMessage[] {
  const names = toolNames(history)
  const lastReply = history.findLastIndex(({ role }) => role === 'assistant')
  return history.map((message, index) => {
    if (index < lastReply || message.role !== 'tool') return message
    const isShell = SHELL.test(names.get(message.tool_call_id) ?? '')
    const content = isShell ? cutLong(message.content, budget) : message.content
    return { ...message, content: startOf(content, scaled(LONGEST_RESULT_BYTES, budget)) }
  })
}

/** In a long history, results keep only their start, but for those of the last steps and the newest reads and searches. */
function collapseOldResults(history: ChatMessage[], { budget }: FunctionContext): ChatMessage[] {
  if (bytesOf(history) < scaled(COLLAPSE.fromBytes, budget)) return history
  const names = toolNames(history)
  const isRead = ({ tool_call_id }: ChatMessage): boolean => READS.test(names.get(tool_call_id) ?? '')
  const steps = history.flatMap(({ tool_calls }, at) =>
    tool_calls ? [history.slice(at + 1, at + 1 + tool_calls.length)] : [],
  )
  const old = new Set<ChatMessage>()
  let room = scaled(COLLAPSE.sparedReadBytes, budget)
  for (const results of steps.slice(0, -COLLAPSE.sparedSteps).reverse()) {
    if (results.some(isRead)) room -= bytesOf(results)
    for (const result of results) if (room < 0 || !isRead(result)) old.add(result)
  }
  return history.map((one) => (old.has(one) ? { ...one, content: startOf(one.content, COLLAPSE.toBytes) } : one))
}

/** Once enough tool output has aged, each result of it shrinks to a preview. The last step's results are not counted. */
function maskOldResults(history: ChatMessage[], context: FunctionContext): ChatMessage[] {
  const names = toolNames(history)
  const toolOf = (result: ChatMessage): string => names.get(result.tool_call_id) ?? ''
  const settled = history.slice(0, history.findLastIndex(({ role }) => role !== 'tool') + 1)
  const maskable = settled.filter((one) => !one.content.startsWith(MASKED) && !NEVER_MASKED.test(toolOf(one)))
  const old = unprotected(maskable, context)
  const tokens = sum([...old].map(({ content }) => context.countTokens(content)))
  if (tokens < scaled(LEAST_MASKED_TOKENS, context.budget)) return history
  return history.map((message) => {
    if (!old.has(message)) return message
    const content = MASKED + preview(message.content, toolOf(message))
    return content.length < message.content.length ? { ...message, content } : message
  })
}

/** At a compaction, a long result that is not among the newest keeps its first fifth and its end. */
export function cutOldResults(history: ChatMessage[], context: FunctionContext): ChatMessage[] {
  const old = unprotected(history, context)
  return history.map((one) => (old.has(one) ? { ...one, content: cutLong(one.content, context.budget) } : one))
}

function cutLong(result: string, budget: number): string {
  const length = scaled(LONGEST_CUT_RESULT, budget)
  return withoutMiddle(result, length * 0.2, length * 0.8)
}

/** The results beyond the newest tool output. The one that crosses the line is among them. */
function unprotected(messages: readonly ChatMessage[], { budget, countTokens }: FunctionContext): Set<ChatMessage> {
  const results = messages.filter(({ role }) => role === 'tool')
  let room = scaled(PROTECTED_TOKENS, budget)
  const crossing = results.findLastIndex(({ content }) => {
    room -= countTokens(content)
    return room < 0
  })
  return new Set(results.slice(0, crossing + 1))
}

function preview(result: string, tool: string): string {
  if (!SHELL.test(tool)) return withoutMiddle(result, 250, 250)
  const lines = result.split('\n')
  if (lines.length <= 20) return result
  return [...lines.slice(0, 10), `[${lines.length - 20} lines left out]`, ...lines.slice(-10)].join('\n')
}

function startOf(result: string, bytes: number): string {
  if (Buffer.byteLength(result) <= bytes || (result.endsWith(CUT) && Buffer.byteLength(result) <= bytes + CUT.length))
    return result
  // As a stream, the decoder holds back a character that the cut has split.
  return new TextDecoder().decode(Buffer.from(result).subarray(0, bytes), { stream: true }) + CUT
}

function bytesOf(messages: readonly ChatMessage[]): number {
  return sum(messages.map(({ content }) => Buffer.byteLength(content)))
}
