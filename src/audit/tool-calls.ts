import type { TurnToolCall } from '../turns/turn.js'

const READING_TOOL = /^(?:read|view|open)(?:_?file)?$/i
const EDITING_TOOL = /edit|write|patch|replace|create_?file/i
const PATH_FIELDS = ['file_path', 'path', 'absolute_path', 'filePath', 'target_file']

function fieldOf({ args }: TurnToolCall, name: string): unknown {
  return typeof args === 'object' && args !== null ? (args as Record<string, unknown>)[name] : undefined
}

/** The line that a shell tool ran. Codex passes it as the last word of `bash -lc …`. */
export function commandOf(call: TurnToolCall): string | undefined {
  const command = fieldOf(call, 'command') ?? fieldOf(call, 'cmd')
  if (Array.isArray(command)) return /^-l?c$/.test(command[1]) ? String(command[2]) : command.join(' ')
  return typeof command === 'string' && pathOf(call) === undefined ? command.trim() : undefined
}

export function pathOf(call: TurnToolCall): string | undefined {
  return PATH_FIELDS.map((name) => fieldOf(call, name)).find((value) => typeof value === 'string')
}

export function isEdit(call: TurnToolCall): boolean {
  return EDITING_TOOL.test(call.tool) && !/todo|stdin/i.test(call.tool) && fieldOf(call, 'command') !== 'view'
}

/** Lines of a file, from 1. */
export interface FileRead {
  path: string
  first: number
  last: number
}

const SHELL_READ =
  /^(?:cd \S+ && )?(?:cat(?: -n)?|nl(?: -ba)?|head(?: -n ?\d+| -\d+)?|sed -n \S+) ['"]?([^\s'"<>|-][^\s'"<>|]*)['"]?(?: \| (?:sed|head) .*)?$/

/** What the call read, if all that it did was to read a file. */
export function readOf(call: TurnToolCall): FileRead | undefined {
  const command = commandOf(call)
  if (command !== undefined) {
    const path = SHELL_READ.exec(command)?.[1]
    const [, first = 1, last, headLines] = /(?<!\d)(\d+),(\d+)p|head -(?:n ?)?(\d+)/.exec(command) ?? []
    return path ? { path, first: Number(first), last: Number(last ?? headLines ?? Infinity) } : undefined
  }
  const path = pathOf(call)
  if (!path || !(READING_TOOL.test(call.tool) || fieldOf(call, 'command') === 'view')) return undefined
  const first = Number(fieldOf(call, 'offset')) || 1
  return { path, first, last: first + (Number(fieldOf(call, 'limit')) || Infinity) - 1 }
}
