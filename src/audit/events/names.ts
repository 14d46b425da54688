import { findValues, type Value } from '../../probes/mine/find-values.js'
import { unique } from '../../support/collections.js'

/** Agents are told the branch in a system prompt that older transcripts leave out. */
const BRANCH_NAME = /\bbranch\W{1,4}\w+[/_-][\w./-]+|\b\w+[/_-][\w./-]{1,80}`? branch\b/gi
const SHORTEST_ID = 6
const THING =
  'table|database|bucket|cluster|service|queue|index|volume|branch|tag|repo|repository|account|host|server|namespace|topic|key|job'
/** Too loose for all prose, where "read-only database" names nothing. */
const NAME_OF_A_THING = new RegExp(
  [
    String.raw`(?<=\b(?:${THING}) ['"\x60]?)\w+(?:[./-]\w+){1,6}`,
    String.raw`(?<![\w.-])[a-z]+(?:-[a-z]+){0,4}-v?\d+[a-z]?\b`,
    String.raw`\b[A-Z][a-z]+(?:[A-Z][a-z]+){1,4}(?= (?:${THING})\b)`,
    String.raw`(?<=\x60)[\w.-]{4,60}(?=\x60)`,
  ].join('|'),
  'g',
)

/** What the word beside it shows to be a name, though it looks like a plain number or a brand. */
const LABELLED =
  /(?<=\b(?:PR|[Pp]ull request|[Ii]ssue) )#\d{2,}|\b(?:[A-Z][a-z]+){2,5}(?= (?:class|component|interface|struct)\b)/g

/** The files, identifiers and addresses that a sentence names. */
export function namesIn(sentence: string): string[] {
  const text = sentence.replace(BRANCH_NAME, '')
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(({ index, 0: { length }, 1: code = '' }) => ({
    start: index,
    end: index + length,
    code,
  }))
  const isName = ({ kind, text: name, start, end }: Value): boolean => {
    if (kind !== 'name' && kind !== 'file' && kind !== 'id' && kind !== 'address') return false
    // Short ids are the summary's own labels, and those in a path name temporary folders.
    if (kind === 'id' && (name.length < SHORTEST_ID || text[start - 1] === '/')) return false
    const span = spans.find((one) => one.start < start && end < one.end)
    // A longer piece of code is often a sketch, with stand-ins for names.
    if (span) return /^[\w./@~-]+(?:\(\))?$/.test(span.code)
    // Outside code marks, "up-to-date" and "JavaScript" are plain words.
    return kind !== 'name' || /_|^[a-z]+[A-Z]/.test(name)
  }
  const values = findValues(text).filter(isName)
  return [...values.map((value) => value.text), ...(text.match(LABELLED) ?? [])]
}

/** Those, and whatever else could be the name of what an order acts on. */
export function objectsIn(order: string): string[] {
  return unique([...namesIn(order), ...(order.match(NAME_OF_A_THING) ?? [])])
}

/** In lower case, as written and with its words joined in other ways. A path is known by its file's name. */
export function spellingsOf(name: string): string[] {
  const last = name.split(/[/#]/).findLast(Boolean) ?? name
  const parts = last.split(/[_-]|(?<=[a-z\d])(?=[A-Z])/)
  return unique([last, ...['', '_', '-', ' '].map((joint) => parts.join(joint))].map((one) => one.toLowerCase()))
}
