import { isCommonKnowledge } from './facts/common-knowledge.js'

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
