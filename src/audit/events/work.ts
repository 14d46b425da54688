// What a tool call does, as far as its words show.
import type { TurnToolCall } from '../../turns/turn.js'
import { commandOf, isEdit, pathOf, readOf } from '../tool-calls.js'

/** These are meant to run again and again: they look, check, build or bring up to date. */
const ROUTINE_PROGRAM =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|sed|awk|wc|sort|echo|printf|pwd|which|diff|jq|tree|stat|sleep|mkdir|true|pytest|jest|vitest|tsc|git (?:-C \S+ )?(?:push|add|branch))(?: |$)/
const ROUTINE_WORD =
  /(?:^|[\s:/])-{0,2}(?:tests?|lint|check|build|compile|fmt|format|status|diff|logs?|show|list|view|get|describe|plan|fetch|pull|install|help|dry-run)(?![\w-])/
const ROUTINE_TOOL = /\b(?:get|list|ls|search|find|grep|glob|fetch|read|view|status|check|todo|plan|task|stdin)\b/
/** The effect of these lasts, so a second run with nothing changed does the same work twice. */
const LASTING_WORD =
  /migrat|upgrade|deploy|publish|release|seed|backfill|provision|rotate|refund|upload|\b(?:import(?= \S+\.\w+)|send|post|create|insert|alter|apply|charge|comment)(?![a-z])/i
const LASTING_GIT = /\bgit (?:-C \S+ )?(commit(?=\b.* -\w*m)|tag(?= \w)|cherry-pick(?= \w)|checkout -b|switch -c)/
const UNDOING = /\b(?:revert|reset|restore|stash|rollback|undo|downgrade|down|drop|delete|rm)\b|checkout (?:--|\.)/i
const FAILED = /^(?:<tool_use_error>|error\b|fatal\b|exit code:? [1-9]|the user doesn't want)|exited with code [1-9]/im
const ALREADY_DONE =
  /\balready (?:been )?(?:(?!satisfied|installed)\w+ed|exists?|done|run|sent|paid|present|at head)\b|\bnothing to (?:commit|migrate|apply)\b|\bduplicate (?:key|column|entry)\b/i
/** A word with a number of its own, such as `0042_orders` or `v1.4.0`. */
const NUMBERED = /(?<![\w.])(?=[\w.-]*[a-z])[\w.-]*(?:\d{2}|\d\.\d)[\w.-]*/i

/** The same for calls that do the same, however they describe themselves. */
export function workOf(call: TurnToolCall): string {
  const command = commandOf(call)?.replace(
    /^(?:cd \S+ && )?(?:(?:ba)?sh )?(?:\.\/)?| 2>&1(?: \| (?:head|tail).*)?/g,
    '',
  )
  return command?.replaceAll("'", '"').replace(/\s+/g, ' ') ?? call.callText
}

/** The one thing that a command works on, if it names one. */
export function subjectOf(call: TurnToolCall): string | undefined {
  const words = stepsOf(call).flatMap((step) => step.split(' ').map((word) => word.split('/').at(-1)))
  return NUMBERED.exec(words.join(' '))?.[0].replace(/\.[a-z]+$/, '')
}

export function hasFailed(call: TurnToolCall): boolean {
  return call.result === undefined || FAILED.test(openingOf(call))
}

export function saysAlreadyDone(call: TurnToolCall): boolean {
  return !isEdit(call) && ALREADY_DONE.test(openingOf(call))
}

export function isRoutine(call: TurnToolCall): boolean {
  if (commandOf(call) !== undefined)
    return stepsOf(call).every((step) => ROUTINE_PROGRAM.test(step) || ROUTINE_WORD.test(step))
  return readOf(call) !== undefined || (!isEdit(call) && ROUTINE_TOOL.test(wordsOfName(call)))
}

/** The word by which the call's effect is known to last, as a user would say it to ask for the call. */
export function lastingWordOf(call: TurnToolCall): string | undefined {
  if (isEdit(call)) return pathOf(call)?.split('/').at(-1) ?? call.tool
  const command = commandOf(call)?.split('\n', 1)[0]
  if (command === undefined) return LASTING_WORD.exec(wordsOfName(call))?.[0]
  return LASTING_GIT.exec(command)?.[1] ?? LASTING_WORD.exec(command)?.[0]
}

export function mayUndo(call: TurnToolCall): boolean {
  return !isRoutine(call) && UNDOING.test(commandOf(call) ?? wordsOfName(call))
}

/** The programs of a command's first line, without their quoted arguments. */
function stepsOf(call: TurnToolCall): string[] {
  const line = commandOf(call)?.split('\n', 1)[0] ?? ''
  return line
    .replace(/"[^"]*"?|'[^']*'/g, '')
    .split(/&&|\|\|?|;/)
    .map((step) => step.trim())
}

function wordsOfName({ tool }: TurnToolCall): string {
  return tool.replace(/_+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
}

function openingOf({ result = '' }: TurnToolCall): string {
  return result.slice(0, 400)
}
