import { contentWords } from '../../text/words.js'
import { renderArgs, type TurnToolCall } from '../../turns/turn.js'
import { findValues, type OwnValues } from './find-values.js'
import type { Fact } from './prose-facts.js'

/** The usual ways to say what a function is for: Go's comment, a block comment, and Python's docstring. */
const DOCUMENTED = [
  /\/\/ (?<name>\w{8,}) (?<purpose>[a-z]+s [^\n]{15,110}?(?:\n[\s\d→]{0,20}\/\/ [^\n]{1,90}?)??)(?<!e\.g|i\.e)\.(?:\s|$)/g,
  /\/\*\*[\s*\d→]{1,30}(?<purpose>[A-Z][^\n*]{15,110}?)\.?\s[\s\d→]{0,30}\*\/[\s\d→]{1,30}(?:(?:export|async|private|public|static|function|class|const) ){0,4}(?<name>\w{8,})/g,
  /def (?<name>\w{8,})\([^)]{0,200}\)[^\n]{0,60}:[\s\d→]{1,30}"""(?<purpose>[A-Z][^\n"]{15,110}?)\.?(?:"""|\n)/g,
]
const COMMIT = /^\[[^\]\n]{1,100} ([\da-f]{7,12})\] (.{15,100})$/gm
const FIELD = /(?:^|[{,] ?| {2})"?([A-Za-z][A-Za-z _]{2,30})"?: "?([^\n",]{2,60}?)"?(?=$|[,}]| {2})/gm
const FEWEST_WORDS_UNDISCUSSED = 6
const LONGEST_LOOKUP = 100

/** What a tool call shows about a value that the conversation went on to speak of, or that the agent made. */
export function toolFacts(item: TurnToolCall, own: OwnValues): Fact[] {
  return [...purposes(item, own), ...commits(item, own), ...fields(item, own)]
}

function purposes(item: TurnToolCall, own: OwnValues): Fact[] {
  return DOCUMENTED.flatMap((pattern) => [...item.text.matchAll(pattern)]).flatMap(({ groups }) => {
    const name = groups?.name ?? ''
    const purpose = (groups?.purpose ?? '').replace(/\n[\s\d→]*\/\//g, '')
    const made = own.isMadeHere(name)
    const discussed = own.isDiscussed({ text: name })
    if (!/[a-z][A-Z_]/.test(name) || /^test/i.test(name) || !(made || discussed)) return []
    if (/^is /.test(purpose) || restates(purpose, name)) return []
    // A helper that nobody spoke of has to do something particular.
    if (!discussed && contentWords(purpose).length < FEWEST_WORDS_UNDISCUSSED) return []
    const natural = /^[a-z]/.test(purpose)
    const question = natural ? `Which piece of code ${purpose}?` : `Which piece of code has the purpose "${purpose}"?`
    return [
      { item, value: name, subject: purpose, question, natural, sort: 'name', worth: Number(made) + Number(discussed) },
    ]
  })
}

/** A comment that only spells out the name gives it away. */
function restates(purpose: string, name: string): boolean {
  const said = contentWords(purpose)
  return contentWords(name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')).every((part) => said.includes(part))
}

function commits(item: TurnToolCall, own: OwnValues): Fact[] {
  return [...(item.result ?? '').matchAll(COMMIT)].flatMap(([, value = '', subject = '']) => {
    const question = `What is the hash of the commit "${subject}"?`
    return own.isDiscussed({ text: value })
      ? [{ item, value, subject, question, natural: true, sort: 'commit', worth: 0 }]
      : []
  })
}

function fields(item: TurnToolCall, own: OwnValues): Fact[] {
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
