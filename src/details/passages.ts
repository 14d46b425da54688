import { excerptAround, oneLine } from '../text/plain-text.js'
import { LONGEST_DETAIL } from './detail.js'

/** A paragraph, or a list with the line that introduces it. Joined, it fits in a detail. */
export interface Passage {
  /** The heading or the introduction that it stands under, or nothing. */
  readonly lead: string
  readonly sentences: readonly Sentence[]
}

export interface Sentence {
  /** Without Markdown's marks, but for backticks. */
  readonly text: string
  /** It is quoted code or output, which can illustrate a point but is none. */
  readonly isQuoted: boolean
}

interface Line {
  readonly form: 'heading' | 'prose' | 'item' | 'subitem' | 'quoted' | 'blank'
  readonly text: string
}

const LONGEST_LEAD = 120
const LONGEST_QUOTATION = 320
const FENCED = /^[ \t]*```([^\n]*)\n([\s\S]*?)(?:^[ \t]*```[ \t]*$|(?![\s\S]))/gm
/** A block with any other label is source code. */
const OUTPUT_LABEL = /^(?:text|txt|console|sh|shell|bash)?\s*$/
/** A line that was wrapped at a margin, and so ends in the middle of a sentence. */
const WRAPPED =
  /\n {0,2}(?=[a-z(`])(?!(?:never|always|don['’]?t|do not|please|also)\b)(?<=^(?:[^\n|#]{55,100}[\w,—]|[^\n|#]{100,240}(?:,|\([^\n()]+|\w(?=\n {2}))) ?\n {0,2})/gm
const LINK = /\[([^\]\n]{1,200})\]\((?!https?:)[^)\s]{1,300}\)/g
const DECORATION = /(?<=^|^[#*-]+ )(?!❌)\p{Extended_Pictographic}\uFE0F? /u
const HEADING = /^#{1,6} +(?:\d+[.)] +)?(.*)|^\*\*([^*]{1,60}):\*\*$/
const LIST_MARK = /^(?:[-*•+]|\d{1,2}[.)]) +/
const RULED_LINE = /^[-=_*|: ]+$/
const BOLD = /\*\*(?=[^\s/*])([^*]+)\*\*/g
const STRAY_BOLD = /(?<=^| )\*\*(?=\w)|(?<=[\w.!?:])\*\*(?=$| )/g
const SENTENCE_END =
  / (?<=(?:[^\d\s][.!?]|[\w.]\d[.!?]|\w \d\.(?= [A-Z])|[.!?]\*\*) )(?<!\b(?:e\.g|i\.e|vs|etc|Dr|Mrs?|Ms)\. )|(?<=[。！？])/

/** Cuts Markdown or plain text into passages. Long code blocks are left out, and so are sentences with a mask. */
export function passagesOf(content: string): Passage[] {
  const passages: Passage[] = []
  for (const { lead, parts } of blocksOf(linesOf(content))) {
    const room = LONGEST_DETAIL - lead.length - 2
    let open: Sentence[] = []
    const close = () => {
      if (open.length > 0) passages.push({ lead, sentences: open })
      open = []
    }
    for (const part of parts) {
      // A list is cut between its items where it can be.
      if (lengthOf(open) + lengthOf(part) > room) close()
      for (const sentence of part) {
        if (lengthOf(open) + sentence.text.length > room) close()
        open.push({ ...sentence, text: shorten(sentence.text, room) })
      }
    }
    close()
  }
  return passages
}

/** The passage on one line. */
export function textOf({ lead, sentences }: Passage): string {
  let text = lead && !/[:：.!?]$/.test(lead) ? `${lead}:` : lead
  for (const sentence of sentences) text += jointAfter(text) + sentence.text
  return text
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : excerptAround(text, length - 1)
}

/** A secret stood here. The mask may be ours, or that of whoever published the transcript. */
export function isMasked(text: string): boolean {
  return text.includes('REDACTED')
}

function jointAfter(text: string): string {
  if (text === '' || /[。！？：]$/.test(text)) return ''
  return /[.!?:;,]$/.test(text) ? ' ' : '; '
}

function lengthOf(sentences: readonly Sentence[]): number {
  return sentences.reduce((length, { text }) => length + text.length + 2, 0)
}

function linesOf(content: string): Line[] {
  const quote = (_: string, label: string, code: string) =>
    OUTPUT_LABEL.test(label) && code.length <= LONGEST_QUOTATION ? `> ${oneLine(code)}` : '>'
  return content.replace(/\r\n?/g, '\n').replace(FENCED, quote).replace(WRAPPED, ' ').split('\n').map(toLine)
}

function toLine(raw: string): Line {
  if (raw === '') return { form: 'blank', text: '' }
  const text = oneLine(raw).replace(LINK, '$1').replace(DECORATION, '')
  if (text === '' || RULED_LINE.test(text)) return { form: 'blank', text: '' }
  const heading = HEADING.exec(text)
  if (heading) return { form: 'heading', text: heading[1] ?? heading[2] ?? '' }
  if (text.startsWith('>')) return { form: 'quoted', text: text.slice(1).trim() }
  if (text.startsWith('|')) return { form: 'item', text: text.replace(/^\| ?| ?\|$/g, '') }
  if (!LIST_MARK.test(text)) return { form: 'prose', text }
  return { form: /^\s{2}/.test(raw) ? 'subitem' : 'item', text: text.replace(LIST_MARK, '') }
}

/** Each part is a line of prose, or a list item with what is nested in it. */
interface Paragraph {
  lead: string
  parts: Sentence[][]
}

function blocksOf(lines: readonly Line[]): Paragraph[] {
  let block: Paragraph = { lead: '', parts: [] }
  const blocks = [block]
  const start = (lead: string) => {
    block = { lead, parts: [] }
    blocks.push(block)
  }
  let previous: Line = { form: 'blank', text: '' }
  let isAfterGap = false
  for (const line of lines) {
    const isIntroduced = previous.form === 'heading' || /:\**$/.test(previous.text)
    if (line.form === 'heading') start(shorten(line.text.replace(BOLD, '$1'), LONGEST_LEAD))
    else if (line.form === 'prose' && isAfterGap && !isIntroduced) start('')
    if (line.form === 'prose' || line.form === 'item' || block.parts.length === 0) block.parts.push([])
    if (line.form !== 'heading') for (const sentence of sentencesOf(line)) block.parts.at(-1)?.push(sentence)
    isAfterGap = line.form === 'blank'
    if (!isAfterGap) previous = line
  }
  return blocks
}

function sentencesOf({ form, text }: Line): Sentence[] {
  const isQuoted = form === 'quoted'
  return (isQuoted ? [text] : text.split(SENTENCE_END))
    .filter((one) => one !== '' && !isMasked(one))
    .map((marked) => ({
      text: marked.replace(BOLD, '$1').replace(STRAY_BOLD, ''),
      isQuoted,
    }))
}
