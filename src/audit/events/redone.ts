import { renderArgs } from '../../turns/render.js'
import { isToolCall, type TurnToolCall } from '../../turns/turn.js'
import { type Cut, type History, type HistoryItem, isFromUser } from '../history.js'
import { commandOf, isEdit, pathOf, readOf } from '../tool-calls.js'
import type { FoundEvent } from './event.js'

/** Commands that are meant to run again and again: they look, check or build. */
const ROUTINE_PROGRAM =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|sed|awk|wc|sort|echo|printf|pwd|which|diff|jq|tree|stat|sleep|mkdir|true|pytest|jest|vitest|tsc)$/
const ROUTINE_WORD =
  /(?:^|[\s:/])(?:tests?|lint|check|build|compile|fmt|format|status|diff|log|show|list|view|fetch|pull|help|dry-run)(?![\w-])/
/** Commands whose effect lasts, so that a second run with nothing changed does the same work twice. */
const LASTING_WORD = /migrat|upgrade|deploy|publish|release|seed|backfill|\b(?:import|send|create|insert|comment)\b/i
const LASTING_GIT = /\bgit (?:-C \S+ )?(?:commit\b.* -\w*m|tag \S|cherry-pick \w|checkout -b|switch -c)/
const LASTING_TOOL = /(?:^|_)(?:create|send|post|publish|deploy)(?:_|$)/i
const UNDOING = /\b(?:revert|reset|restore|stash|rollback|undo|downgrade|down|drop|delete|rm)\b|checkout (?:--|\.)/i
const ASKED_AGAIN = /\b(?:again|re-?(?:run|do|try|apply|deploy|send|create)|once more|repeat)\b/i
const FAILED = /^(?:<tool_use_error>|error\b|fatal\b|exit code:? [1-9]|the user doesn't want)|exited with code [1-9]/im
const ALREADY_DONE = /\balready (?:been )?(?:applied|exists?|done|run|migrated|merged|published|created|sent|imported)/i

/** Calls after a compaction that repeat one which had finished its work before it. */
export function findRedone({ timeline }: History, cut: Cut): FoundEvent[] {
  const finished = new Map<string, TurnToolCall>()
  for (const item of cut.past) if (isToolCall(item) && !hasFailed(item)) finished.set(workOf(item), item)

  return cut.following.filter(isToolCall).flatMap((call) => {
    const work = workOf(call)
    const earlier = finished.get(work)
    // From here on the agent has seen it done.
    finished.delete(work)
    if (!earlier || cut.after.items.includes(earlier) || isRoutine(call)) return []
    const between = timeline.items.slice(earlier.position + 1, call.position)
    if (wasAskedFor(call, between)) return []
    const saysSo = !isEdit(call) && ALREADY_DONE.test(opening(call)) && !ALREADY_DONE.test(opening(earlier))
    if (!saysSo && !(isLasting(call) && !between.some((item) => givesReason(item, call)))) return []
    return {
      kind: 'redone',
      compaction: cut.number,
      text: commandOf(call) ?? `${call.tool}(${renderArgs(call.args)})`,
      reason: saysSo
        ? 'It had run before the compaction, and the second result says that it was already done.'
        : 'It had run before the compaction, and nothing since called for it again.',
      item: call,
      earlier,
    }
  })
}

/** The same for calls that do the same, however they describe themselves. */
function workOf(call: TurnToolCall): string {
  const command = commandOf(call)
  return command?.replace(/^cd \S+ && | 2>&1/g, '').replace(/\s+/g, ' ') ?? call.callText
}

function opening({ result = '' }: TurnToolCall): string {
  return result.slice(0, 400)
}

function hasFailed(call: TurnToolCall): boolean {
  return call.result === undefined || FAILED.test(opening(call))
}

function isRoutine(call: TurnToolCall): boolean {
  const command = commandOf(call)
  if (command === undefined) return readOf(call) !== undefined || !(isEdit(call) || LASTING_TOOL.test(call.tool))
  const steps = (command.split('\n')[0] ?? '').replace(/"[^"]*"?|'[^']*'/g, '').split(/&&|\|\|?|;/)
  return steps.every((step) => ROUTINE_PROGRAM.test(step.trim().split(' ')[0] ?? '') || ROUTINE_WORD.test(step))
}

function isLasting(call: TurnToolCall): boolean {
  const command = commandOf(call)
  return command === undefined || LASTING_WORD.test(command) || LASTING_GIT.test(command)
}

/** The user said "again" or gave the command, in the last message before the call. */
function wasAskedFor(call: TurnToolCall, between: readonly HistoryItem[]): boolean {
  const request = between.findLast(isFromUser)?.content
  if (request === undefined) return false
  const subject = pathOf(call)?.split('/').at(-1) ?? LASTING_WORD.exec(workOf(call))?.[0] ?? workOf(call)
  return ASKED_AGAIN.test(request) || request.toLowerCase().includes(subject.toLowerCase())
}

/** Whether the item may have undone the work, or changed what the call works on. */
function givesReason(item: HistoryItem, call: TurnToolCall): boolean {
  if (!isToolCall(item) || readOf(item)) return false
  if (UNDOING.test(commandOf(item) ?? '')) return true
  const file = isEdit(call) ? pathOf(call)?.split('/').at(-1) : undefined
  if (file !== undefined) return item.callText.includes(file) && !isRoutine(item)
  return commandOf(call) !== undefined && isEdit(item)
}
