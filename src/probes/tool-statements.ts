import { renderArgs } from '../turns/render.js'
import type { TurnToolCall } from '../turns/turn.js'
import { findValues } from './find-values.js'
import type { OwnValues } from './own-values.js'
import type { Statement } from './statement.js'

/** The three usual ways to say what a function is for: Go's comment, a comment above it, and Python's docstring. */
const DOCUMENTED = [
  /\/\/ (?<name>\w{8,}) (?<purpose>[a-z]+s [^\n]{15,110}?)\.(?:\s|$)/g,
  /\/\*\*[\s*\d→]{1,30}(?<purpose>[A-Z][^\n*]{15,110}?)\.?\s[\s\d→]{0,30}\*\/[\s\d→]{1,30}(?:(?:export|async|private|public|static|function|class|const) ){0,4}(?<name>\w{8,})/g,
  /def (?<name>\w{8,})\([^)]{0,200}\)[^\n]{0,60}:[\s\d→]{1,30}"""(?<purpose>[A-Z][^\n"]{15,110}?)\.?(?:"""|\n)/g,
]
const COMMIT = /^\[[^\]\n]{1,100} ([\da-f]{7,12})\] (.{15,100})$/gm
const FIELD = /(?:^|[{,] ?| {2})"?([A-Za-z][A-Za-z _]{2,30})"?: "?([^\n",]{2,60}?)"?(?=$|[,}]| {2})/gm
const LONGEST_LOOKUP = 100

/** What a tool call shows about a value that the conversation went on to speak of, or that the agent made. */
export function toolStatements(item: TurnToolCall, own: OwnValues): Statement[] {
  return [...purposes(item, own), ...commits(item), ...fields(item, own)]
}

function purposes(item: TurnToolCall, own: OwnValues): Statement[] {
  return DOCUMENTED.flatMap((pattern) => [...item.text.matchAll(pattern)]).flatMap(({ groups, index }) => {
    const { name = '', purpose = '' } = groups ?? {}
    const written = index < item.callText.length
    const discussed = own.isDiscussed({ text: name })
    if (!/[a-z][A-Z_]/.test(name) || /^test/i.test(name) || !(written || discussed)) return []
    const question = /^[a-z]/.test(purpose)
      ? `What is the name of the code that ${purpose}?`
      : `What is the name of the code whose purpose is "${purpose}"?`
    return [{ item, value: name, subject: purpose, question, sort: 'name', worth: Number(written) + Number(discussed) }]
  })
}

function commits(item: TurnToolCall): Statement[] {
  return [...(item.result ?? '').matchAll(COMMIT)].map(([, value = '', subject = '']) => ({
    item,
    value,
    subject,
    question: `What is the hash of the commit "${subject}"?`,
    sort: 'commit',
    worth: 0,
  }))
}

function fields(item: TurnToolCall, own: OwnValues): Statement[] {
  const lookup = renderArgs(item.args)
  if (lookup.length > LONGEST_LOOKUP || lookup.includes('\n')) return []
  const found = [...(item.result ?? '').matchAll(FIELD)]
  return found.flatMap(([, label = '', text = '']) => {
    const [value] = findValues(text)
    if (value?.text !== text || value.kind === 'name' || text.length < 3 || !own.isDiscussed(value)) return []
    if (found.some(([, other, otherText]) => other === label && otherText !== text)) return []
    const question = `What ${label.replaceAll('_', ' ')} did ${item.tool}(${lookup}) last report?`
    return [{ item, value: text, subject: label, question, sort: `field of ${item.callText}`, worth: 1 }]
  })
}
