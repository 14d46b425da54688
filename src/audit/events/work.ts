// What a tool call does, as far as its words show.
import type { TurnToolCall } from '../../turns/turn.js'
import { commandOf, isEdit, pathOf, readOf } from '../tool-calls.js'

/** These are meant to run again and again: they look, check, build or bring up to date. */
const ROUTINE_PROGRAM =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|sed|awk|wc|sort|echo|printf|pwd|which|diff|jq|tree|stat|sleep|mkdir|true|git (?:-C \S+ )?(?:push|add|branch|rev-\w+|ls-\w+|blame|grep))(?: |$)/
const CHECKER =
  /(?<![\w-])(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tsc|mypy|pyright|ruff|flake8|\w*lint|prettier|biome|rubocop|clippy|vet|shellcheck|bench(?:mark)?|(?:verify|validate|check|show|test_)\w*)(?![a-z])/
const ROUTINE_WORD =
  /(?:^|[\s:/])-{0,2}(?:tests?|lint|check|build|compile|fmt|format|status|diff|logs?|show|list|view|get|describe|plan|fetch|pull|install|help|dry-run)(?![\w-])/
const ROUTINE_TOOL = /\b(?:get|list|ls|search|find|grep|glob|fetch|read|view|status|check|todo|plan|task|stdin)\b/
const QUERY = /["']\s*(?:select|explain|show|describe|\\d)\b/i
const SQL_WRITE = /\b(?:insert(?= into)|update(?= \S+ set)|(?:create|alter)(?= \w))/i
const WEB_CLIENT = /^(?:curl|wget) /
const WEB_WRITE = /\s(?:(?:-X|--request) ?(?:POST|PUT|PATCH|DELETE)|-[dFT]|--(?:data|json|form|upload|post))/
/** Tools that look or check, but for these uses. */
const LASTING_USE = /^helm (install)\b|^(?:echo|printf|cat)\b.*(>>)(?! ?(?:\/dev\/|\S*log\b))/
/** Settings of a build or an experiment, which only sound like work. */
const SETTING = /--(?:release|seed)\b|\bseed=/gi
/** The effect of these lasts, so a second run with nothing changed does the same work twice. */
const LASTING_WORD =
  /migrat|upgrade|deploy|publish|release|seed|backfill|provision|rotate|refund|upload|notify|loaddata|version(?= (?:patch|minor|major))|\b(?:import(?= \S+\.\w+)|send|post|create|insert|alter|apply|charge|comment)(?![a-z])/i
const LASTING_GIT = /\bgit (?:-C \S+ )?(commit(?=\b.* -\w*m)|tag(?= \w)|cherry-pick(?= \w)|checkout -b|switch -c)/
const UNDOING = /\b(?:revert|reset|restore|stash|rollback|undo|downgrade|down|drop|delete|rm)\b|checkout (?:--|\.)/i
const FAILED =
  /^(?:<tool_use_error>|\w*(?:error|exception):|error\b|fatal\b|failed\b|traceback \(|panic:|npm err|exit code:? [1-9]|the user doesn't want)|exited with code [1-9]|command not found/im
const ALREADY_DONE =
  /\balready (?:been )?(?:(?!satisfied|installed)\w+ed|exists?|done|run|sent|paid|present|at head)\b|\bnothing to (?:commit|migrate|apply)\b|\bduplicate (?:key|column|entry)\b/i
/** A word with a number of its own, such as `0042_orders` or `v1.4.0`. */
const NUMBERED = /(?<![\w.])(?=[\w.-]*[a-z])[\w.-]*(?:\d{2}|\d\.\d)[\w.-]*/i

/** The same for calls that do the same, however they describe themselves. */
export function workOf(call: TurnToolCall): string {
  const command = commandOf(call)?.replace(
    /^(?:cd \S+ && )?(?:(?:ba)?sh |npx |(?:npm|pnpm|yarn|uv|poetry|bundle) (?:run|exec) |pnpm |yarn )?(?:\.\/)?| 2>&1| \| (?:head|tail)\b[^|;&]*$/g,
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
  const command = commandOf(call)
  if (command !== undefined) return stepsOf(call).every((step) => isRoutineStep(step, command))
  return readOf(call) !== undefined || (!isEdit(call) && ROUTINE_TOOL.test(wordsOfName(call)))
}

function isRoutineStep(step: string, command: string): boolean {
  if (LASTING_USE.test(step)) return false
  if (WEB_CLIENT.test(step)) return !WEB_WRITE.test(step)
  if (/sql|duckdb/.test(step) && QUERY.test(command)) return !SQL_WRITE.test(command)
  return [ROUTINE_PROGRAM, ROUTINE_WORD, CHECKER].some((routine) => routine.test(step))
}

/** The word by which the call's effect is known to last, as a user would say it to ask for the call. */
export function lastingWordOf(call: TurnToolCall): string | undefined {
  if (isEdit(call)) return pathOf(call)?.split('/').at(-1) ?? call.tool
  const command = commandOf(call)?.split('\n', 1)[0]
  if (command === undefined) return LASTING_WORD.exec(wordsOfName(call))?.[0]
  const work = stepsOf(call).filter((step) => !isRoutineStep(step, command))
  // Queries are posted too.
  const isPost = work.some((step) => WEB_CLIENT.test(step)) && !/graphql|query|search|localhost|127\.0/i.test(command)
  return (
    LASTING_GIT.exec(command)?.[1] ??
    (LASTING_WORD.exec(command.replace(SETTING, '')) ?? SQL_WRITE.exec(command))?.[0] ??
    work.map((step) => LASTING_USE.exec(step)?.findLast(Boolean)).find(Boolean) ??
    (isPost ? 'post' : undefined)
  )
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
