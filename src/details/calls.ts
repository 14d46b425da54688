import { fieldsOf, stringOf } from '../support/fields.js'
import { oneLine } from '../text/plain-text.js'
import { renderArgs, type TurnToolCall } from '../turns/turn.js'
import { type Detail, LONGEST_DETAIL, type Mask } from './detail.js'
import { shorten } from './passages.js'

interface Milestone {
  command: RegExp
  /** The line of output which shows that the command did its work. A group marks the point. */
  proof: RegExp
  weight: number
}

const MILESTONES: readonly Milestone[] = [
  { command: /\bgit (?:-[Cc] \S+ )*commit\b/, proof: /^\[[^\]\n]+ [0-9a-f]{7,}\] (.+)/m, weight: 0.42 },
  {
    command: /\b(?:gh|glab) (?:pr|mr|issue|release) create\b/,
    proof: /^https:\/\/\S+\/(\w+\/[^/\s]+)$/m,
    weight: 0.54,
  },
  { command: /\bgit (?:checkout -b|switch -c)\b/, proof: /^Switched to a new branch '(.+)'/m, weight: 0.36 },
  {
    command: /\bmigrate\b|\balembic upgrade\b/,
    proof: /^ *(?:applied|applying|migrated|.{0,80}Running upgrade) .+/im,
    weight: 0.5,
  },
]
/** How Claude Code, Codex and Gemini CLI tell the agent that the user said no. */
const REFUSAL =
  /^(?:The user doesn't want to (?:proceed|take)|[^\n]{0,60}\b(?:rejected|denied|cancelled) by (?:the )?user)/
/** Stopping one of these is impatience, and no verdict on an approach. */
const CHANGES_NOTHING =
  /^(?:Read|Grep|Glob|TaskOutput|\S+ (?:ls|cat|grep|rg|pytest|git (?:log|status|diff)|(?:p?npm|yarn|go|cargo|make|mise) (?:run )?(?:test|lint)))\b/
/** A commit in a throwaway repository is an experiment. */
const IN_SCRATCH_FOLDER = /\bcd "?\/tmp\b|\bmktemp\b/
const MESSAGE = / (?:-m|--message|--body|--title) (?=["'])[\s\S]*/
const REFUSAL_WEIGHT = 0.5
const BRANCH_WEIGHT = 0.28
const LONGEST_CALL = 200

/** The work that a tool call finished, if any. */
export function workDoneBy(item: TurnToolCall, mask: Mask): Detail[] {
  const command = commandOf(item)
  if (!command || IN_SCRATCH_FOLDER.test(command)) return []
  return MILESTONES.flatMap(({ command: pattern, proof, weight }): Detail[] => {
    const name = pattern.exec(command)?.[0].replace(/-[Cc] \S+ /g, '')
    const [line, point = line] = (name && proof.exec(item.result ?? '')) || []
    if (!line || !point) return []
    const text = shorten(mask(`${name}: ${line.trim()}`), LONGEST_DETAIL)
    return [{ kind: 'done', text, point: text.includes(point) ? point.trim() : text, item, weight }]
  })
}

/** A plan that the user approved in Claude Code's plan mode. */
export function approvedPlanIn({ tool, args, result }: TurnToolCall): string | undefined {
  return tool === 'ExitPlanMode' && result?.startsWith('User has approved') ? stringOf(fieldsOf(args).plan) : undefined
}

/** The branch that `git status` shows. */
export function branchIn(item: TurnToolCall, mask: Mask): Detail | undefined {
  const point = /^On branch \S{1,200}$/m.exec(item.result?.slice(0, LONGEST_DETAIL) ?? '')?.[0]
  const command = (point && commandOf(item)) ?? ''
  if (!point || !/\bgit status\b/.test(command) || IN_SCRATCH_FOLDER.test(command)) return undefined
  return { kind: 'fact', text: mask(`git status: ${point}`), point, item, weight: BRANCH_WEIGHT }
}

export function isRefused({ result = '' }: TurnToolCall): boolean {
  return REFUSAL.test(result)
}

/** A call that the user refused, unless it would have changed nothing. */
export function refusalOf(item: TurnToolCall, mask: Mask): Detail[] {
  const point = shorten(oneLine(mask(`${item.tool} ${targetOf(item)}`)), LONGEST_CALL)
  if (CHANGES_NOTHING.test(point)) return []
  // The name of a file does not say what was wrong with an edit.
  const weight = commandOf(item) ? REFUSAL_WEIGHT : REFUSAL_WEIGHT / 2
  return [{ kind: 'rejected', text: `Refused by the user: ${point}`, point, item, weight }]
}

function targetOf(item: TurnToolCall): string {
  const args = fieldsOf(item.args)
  return commandOf(item) ?? stringOf(args.file_path, args.path) ?? renderArgs(item.args)
}

export function changesBranch(item: TurnToolCall): boolean {
  return /^Switched to (?:a new )?branch /m.test(item.result?.slice(0, LONGEST_DETAIL) ?? '')
}

/** What a call does, without the description or the message that the agent words anew each time. */
export function actionOf(item: TurnToolCall): string {
  return commandOf(item)?.replace(MESSAGE, '') ?? item.callText
}

function commandOf({ args }: TurnToolCall): string | undefined {
  const { command, cmd } = fieldsOf(args)
  return Array.isArray(command) ? command.join(' ') : stringOf(command, cmd)
}
