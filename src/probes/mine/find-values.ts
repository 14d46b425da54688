import { normalise } from '../../text/normalise.js'
import { isToolCall } from '../../turns/turn.js'
import type { SessionIndex, SessionItem } from '../session-index.js'

const USUAL_FILE =
  /^(?:readme|license|changelog|contributing|claude|agents|package(?:-lock)?|pnpm-lock|yarn|tsconfig|go|cargo|pyproject|requirements|setup|__init__|docker-compose|node|next|vue|react|d3|chart|express|three|mix|\w+\.config)\.\w+$/i
const USUAL_NAME =
  /^(?:(?:(?:Type|Java)Script|Git(?:Hub|Lab)|(?:Postgre|My)SQL|macOS|iOS|OpenAI|WebSocket|GraphQL)(?:-\w+)?|(?:add|remove)EventListener|NODE_\w+|[EO]_\w+|XDG_\w+|LC_\w+|GIT_\w+|GITHUB_\w+|NO_COLOR|\w+_API_KEY|DATABASE_URL|CURRENT_\w+|__\w+__|to(?:String|JSON)|use(?:State|Effect|Memo|Ref|Callback)|componentDid\w+|setUp\w*|tearDown\w*|(?:Unm|M)arshal\w+|node_modules|start_link|handle_(?:call|cast|info|event|params))$/
const USUAL_VALUE =
  /^(?:(?:19|20)\d\d|0[0-7]{3}|10+%?|0%|1024|2048|4096|65536|8080|3000|127\.0\.0\.1|0\.0\.0\.0|https?:\/\/(?:github\.com|localhost(?::3000)?)\/?|(?:sha|utf|iso|rfc|base|u?int|float|x|amd|arm|es)-?\d+\w*)$/i
const PLACEHOLDER =
  /redacted|^[_.](?:test|spec)\.|abc\d|123(?:4|\b)|def456|a1b2|xxx|\b(?:foo|bar|baz|dummy|fake|example|nonexistent)\b|path\/to|^(?:test|file)\d*[.-]|\/(?:test|file)\d*\.\w+$/i
// The harness's own bookkeeping, which no person ever has to recall.
const MACHINE_ID = /^(?:toolu|call|msg|req|resp)_|[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-/i

/** Whether a model could come up with the value without any history, or nobody would miss it. */
export function isCommonKnowledge(value: string): boolean {
  const file = value.slice(value.lastIndexOf('/') + 1)
  return USUAL_FILE.test(file) || [USUAL_NAME, USUAL_VALUE, PLACEHOLDER, MACHINE_ID].some((usual) => usual.test(value))
}

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)'
const DAY = '\\d{1,2}(?:st|nd|rd|th)?'
const NUMBER = '\\d{1,12}(?:,\\d{3}){0,4}(?:\\.\\d{1,6})?'
const EXTENSION =
  '(?:[cm]?[jt]sx?|go|py|exs?|heex|erl|lua|dart|scala|zig|hs|clj|gradle|ino|tex|rs|rb|java|kt|swift|cs|cpp|cc|hpp|c|h|php|sh|sql|md|rst|txt|jsonl?|ya?ml|toml|ini|cfg|conf|xml|html|s?css|vue|svelte|csv|tsv|xlsx|docx|pdf|ipynb|parquet|proto|tf|log|png|svg)'

/** In the order in which they are tried. Every repeat is bounded, so that a long blob takes linear time. */
const SHAPES = {
  address: `https?://[^\\s<>"'\`)\\]]{3,200}[\\w/]|[\\w.+-]{1,40}@[\\w-]{1,40}(?:\\.[a-z]{2,20}){1,3}`,
  file: `(?:[\\w.@~-]{0,60}[/\\\\]){0,20}[\\w.-]{0,80}\\w\\.${EXTENSION}(?![(/])`,
  /** A scoped package or a route. */
  module: '@[a-z][\\w-]{1,40}/[\\w-]{2,40}|(?<![^\\s`"\'(])/(?:api|v\\d)(?:/[\\w-]{2,40}){1,5}',
  /** One of the project's own scripts. */
  command:
    '(?:(?:npm|pnpm|yarn|bun|mise) run|(?<![a-z] )make(?= \\w+[-:])) (?!(?:test|build|start|dev|lint)(?![\\w:-]))[a-z][\\w:-]{1,40}\\w|(?<=`)[a-z]{2,20}(?::[a-z-]{2,20}){1,3}(?=`)',
  date: `\\d{4}-\\d\\d-\\d\\d|${DAY} ${MONTH}|${MONTH} ${DAY}`,
  time: '\\d{1,2}:\\d\\d(?::\\d\\d)?(?: ?[ap]m)?|\\d{1,2} ?[ap]m',
  version: 'v?\\d{1,4}(?:\\.\\d{1,4}){2,3}',
  amount: `[$€£¥]${NUMBER}[kKM]?|${NUMBER} ?(?:%|[kKMGT]i?B|ms|k?g|[kcm]m|mAh?|[kM]?Wh?|[kMG]?Hz|EUR|USD|GBP|px)`,
  number: `${NUMBER}(?![:/-]\\w)`,
  person: '(?<=\\b(?:at|by|called|from|is|the|through|to|with) )[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){1,2}',
  word: '[A-Za-z_\\d][\\w-]{2,80}\\w',
}
const SHAPE_NAMES = Object.keys(SHAPES) as (keyof typeof SHAPES)[]
const VALUE = new RegExp(`(?<![\\w-])(?:(${Object.values(SHAPES).join(')|(')}))(?!\\w|\\.\\d)`, 'g')

/** Many folders have a file of such a name. */
const GENERIC_FILE = /^(?:index|main|mod|lib|types?|config|utils?|route|page|layout|metadata|\w{1,2})\.\w+$/

export type ValueKind = Exclude<keyof typeof SHAPES, 'word'> | 'name' | 'id' | 'error'

export interface Value {
  kind: ValueKind
  /** What has to be remembered. */
  text: string
  /** Where it stands, as written in full. */
  start: number
  end: number
}

/** The paths, names, numbers and the like that a text holds, less those that any model knows. */
export function findValues(text: string): Value[] {
  const values: Value[] = []
  for (const match of text.matchAll(VALUE)) {
    const [written] = match
    const shape = SHAPE_NAMES.find((_, group) => match[group + 1] !== undefined)
    const kind = shape === 'word' ? kindOfWord(written) : shape
    const short = kind === 'file' ? shortPath(written) : written
    if (kind && !isCommonKnowledge(short) && !GENERIC_FILE.test(short) && !written.startsWith('/tmp/'))
      values.push({ kind, text: short, start: match.index, end: match.index + written.length })
  }
  return values
}

function kindOfWord(word: string): ValueKind | undefined {
  if (/^\d{4}-\d\d-\d\dT/.test(word)) return undefined
  if (/^[\da-f]{7,40}$/.test(word) && /\d/.test(word)) return 'id'
  if (/[A-Za-z].*\d{3}|^(?=.*\d)(?=.*[A-Z])[A-Z\d-]{5,}$/.test(word)) return 'id'
  return /[a-z][A-Z]|[A-Za-z\d]_[A-Za-z]|^[a-z]+-[a-z]+-[a-z]/.test(word) ? 'name' : undefined
}

/** A summary that writes a path from another root has lost nothing, so only its telling end is asked for. */
function shortPath(path: string): string {
  const segments = path.split(/[/\\]/).filter((segment) => /\w/.test(segment))
  return segments.slice(GENERIC_FILE.test(segments.at(-1) ?? '') ? -2 : -1).join('/')
}

const DECLARATION =
  /\b(?:(?:func(?: \([^)\n]{1,60}\))?|function|defp?|defmodule|fn|fun|class|interface|struct|enum|trait|export const|private(?: async)?|public(?: async)?|async(?! function)|CREATE TABLE) (?!class |function |static )(\w+)|type (\w+) (?:struct|interface|=)|([A-Z]\w+) += ["'\d])/g
const LOCAL_IMPORT = /\bimport (?:type )?\{([\w\s,]{1,300})\} from ["'][.~]/g
const MOST_TYPED_LINES = 10
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g

/** What a session shows about which of its values are particular to it, and which of those matter. */
export interface OwnValues {
  /** The session's own code declares or locally imports it, so it comes from no standard library. */
  isDeclared(name: string): boolean
  /** Its first declaration is one that the agent wrote. */
  isMadeHere(name: string): boolean
  /** The user or the assistant spoke of it, outside code. */
  isDiscussed(value: Pick<Value, 'text'>): boolean
}

export function ownValues({ items }: SessionIndex): OwnValues {
  const declared = new Map<string | undefined, { byAgent: boolean }>()
  const discussed = new Set<string>()
  for (const item of items) {
    for (const { 1: routine, 2: type, 3: constant, index } of item.text.matchAll(DECLARATION)) {
      const name = routine ?? type ?? constant
      if (!declared.has(name)) declared.set(name, { byAgent: isToolCall(item) && index < item.callText.length })
    }
    for (const [, names = ''] of item.text.matchAll(LOCAL_IMPORT)) {
      for (const name of names.split(/\W+/)) if (!declared.has(name)) declared.set(name, { byAgent: false })
    }
    if (isToolCall(item) || item.role === 'system') continue
    for (const { text } of findValues(proseOf(item.content))) discussed.add(normalise(text))
  }
  return {
    isDeclared: (name) => declared.has(name),
    isMadeHere: (name) => declared.get(name)?.byAgent ?? false,
    isDiscussed: ({ text }) => discussed.has(normalise(text)),
  }
}

export function proseOf(content: string): string {
  return content.replace(CODE_BLOCK, '\n')
}

/** Whether a person wrote it. A message of many lines is mostly pasted. */
export function isTyped(item: SessionItem): boolean {
  return !isToolCall(item) && item.role === 'user' && item.content.split('\n').length <= MOST_TYPED_LINES
}
