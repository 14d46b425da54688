const WORD = /^[("'“_*]*\p{L}[\p{L}'’-]*[)"'”_*.,:;!?]*$/u
const UNSPACED_PROSE = /[\p{sc=Hiragana}\p{sc=Han}\p{sc=Thai}]/u
const MACHINE_LINE = [
  // Times and levels of a log
  /\d\d:\d\d:\d\d|^\W?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL|PASS)\b/,
  // A compiler's or a runtime's complaint
  /^\s*(?:⚠\S* *|\(\w+:\d+\) )?(?:\w*(?:Error|Exception|Warning)|warning|error|fatal|hint|panic|remote|npm \w+)(?:\[\w+\])?: /,
  // A place in a file, or a stack frame
  /^\s*\S+:\d+:|^\s+at \S+ \(/,
  // A terminal's prompts and drawing
  /^\s*(?:[$❯⚠⏺⎿│├└╭╰●✓✗>|]|~\/\S+ [($%])/,
  // Code, a diff or markup
  /^\s*(?:\/\/|\/\*|[+-]\s{2}|@@|[{}[\]<])|[{};]\s*$/,
]
const HEADING = /^#{1,3} \S/m
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) /
const ADDRESSES = /\?\s*$|\b(?:I|we|please|let's|never|always|don't)\b/i
const FENCED = /```[\s\S]*?(?:```|$)/g
/** No one types a line this long. */
const LONGEST_LINE = 4000
/** A paragraph with this many lines of output is a paste. */
const LINES_OF_A_PASTE = 2

/** Agents record these notices and skills as if the user had typed them. */
const HARNESS_TEXT =
  /^(?:Operation stopped by hook:|Stop hook feedback:|Base directory for this skill:|This session is being continued from|# AGENTS\.md instructions)/
const SLASH_COMMAND = /^\/[\w:-]+(?=\s|$)|^\[image\]/
/** Output that starts on the line that introduces it. */
const PASTE_IN_LINE = /: +(?:\[?\{"|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:).*/g
/** People break their lines for lists and paragraphs. More plain lines than this in a row come from a program. */
const MOST_PLAIN_LINES = 8

const BEFORE_A_PASTE =
  /\b(?:got|get|getting|see|seeing|says?|said|shows?|prints?|printed|warn\w*|errors?|output|message|logs?|banner)\b/i

export function isHarnessText(content: string): boolean {
  return HARNESS_TEXT.test(content)
}

/** Whether a line that ends in a colon introduces a program's words, which may read like orders. */
export function introducesPaste(introduction: string): boolean {
  return BEFORE_A_PASTE.test(introduction)
}

/** A message in two parts: what the person typed, and the plan or specification that follows from its first heading. */
export function splitAtDocument(content: string): [typed: string, document: string] {
  const start = content.replace(FENCED, (code) => ' '.repeat(code.length)).search(HEADING)
  return start < 0 ? [content, ''] : [content.slice(0, start), content.slice(start)]
}

/** What a person typed in a message, without the logs, code and terminal output that they pasted. */
export function typedText(content: string): string {
  return content
    .replace(/\r\n?/g, '\n')
    .replace(SLASH_COMMAND, '')
    .replace(FENCED, '\n')
    .replace(PASTE_IN_LINE, '')
    .split(/\n[ \t]*\n/)
    .map((paragraph) => typedLines(paragraph.split('\n').filter((line) => line.trim() !== '')).join('\n'))
    .join('\n\n')
}

function typedLines(lines: readonly string[]): string[] {
  const typed = lines.filter(isTyped)
  const pasted = lines.length - typed.length
  const isPaste = pasted >= LINES_OF_A_PASTE || (pasted > 0 && typed.filter(isPlain).length > MOST_PLAIN_LINES)
  if (!isPaste) return typed
  // Programs print prose too, so only a line that introduces the paste, or speaks to the agent around it, is trusted.
  const start = lines.findIndex((line) => !isTyped(line))
  const around = new Set([...lines.slice(0, start), lines.at(-1)])
  return typed
    .filter((line) => line === lines[0] || (around.has(line) && ADDRESSES.test(line)))
    .map((line) => (line === lines[start - 1] ? withoutPaste(line) : line))
}

/** A paste often starts on the line that introduces it, as in "I get this warning: Keys should be unique." */
function withoutPaste(line: string): string {
  const colon = [...line.matchAll(/: /g)].find(({ index }) => introducesPaste(line.slice(0, index)))
  return line.slice(0, colon?.index)
}

function isPlain(line: string): boolean {
  return !LIST_ITEM.test(line)
}

function isTyped(line: string): boolean {
  if (line.length > LONGEST_LINE || MACHINE_LINE.some((pattern) => pattern.test(line))) return false
  if (LIST_ITEM.test(line) || UNSPACED_PROSE.test(line)) return true
  // Terminals indent what they print, and people do not indent what they type.
  if (/^\s{3}/.test(line)) return false
  const tokens = line.trim().split(/\s+/)
  return tokens.filter((token) => WORD.test(token)).length >= 0.5 * tokens.filter(isCounted).length
}

/** Code in backticks, and a dash or an arrow, are as much at home in prose as anywhere. */
function isCounted(token: string): boolean {
  return !token.includes('`') && /\w/.test(token)
}
