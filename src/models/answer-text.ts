// What part of a reply is the answer. Some servers leave a model's reasoning and tool calls in its text.

/** By opening mark, the closing one. */
const SCRATCH: Record<string, string> = {
  '<think>': '</think>',
  '<thinking>': '</thinking>',
  '<thought>': '</thought>',
  '<reasoning>': '</reasoning>',
  '<analysis>': '</analysis>',
  '<scratchpad>': '</scratchpad>',
  '<seed:think>': '</seed:think>',
  '[THINK]': '[/THINK]',
  '◁think▷': '◁/think▷',
}
const TOOL_CALLS: Record<string, string | undefined> = {
  '<tool_call>': '</tool_call>',
  '<tool_calls>': '</tool_calls>',
  '<function_calls>': '</function_calls>',
  '<minimax:tool_call>': '</minimax:tool_call>',
  '<function=': '</function>',
  '<invoke name=': '</invoke>',
  '<｜DSML｜tool_calls>': '</｜DSML｜tool_calls>',
  '<｜DSML｜function_calls>': '</｜DSML｜function_calls>',
  '<｜tool▁calls▁begin｜>': '<｜tool▁calls▁end｜>',
  '<|tool_calls_section_begin|>': '<|tool_calls_section_end|>',
  '[TOOL_CALLS]': undefined,
  '<|python_tag|>': undefined,
}
const BLOCKS = new Map(
  Object.entries({ ...SCRATCH, ...TOOL_CALLS }).map(([opening, closing]) => [
    opening.toLowerCase(),
    { closing: closing ? new RegExp(escaped(closing), 'gi') : undefined, isCall: opening in TOOL_CALLS },
  ]),
)
const END_OF_THOUGHTS = '</think>'
const MARKS = ['```', '`', '"', '\n', END_OF_THOUGHTS, ...BLOCKS.keys()].map(escaped).join('|')

/** Less than this before a tool call only announces it: "Let me read the file." */
const SHORTEST_ANSWER_BEFORE_A_CALL = 200

interface Circumstances {
  /** Reasoning came apart from the text, or is gone already. */
  reasoned?: boolean
  /** The reply ran into its limit. */
  cut?: boolean
}

/** Empty where the reply has no answer. Marks that it only quotes stay. */
export function answerIn(reply: string, { reasoned, cut }: Circumstances = {}): string {
  return withoutBlocks(finalChannel(reply.trim(), cut), reasoned).trim()
}

/** Of gpt-oss's format, harmony, with its special tokens or as it is left when a server drops them. */
function finalChannel(reply: string, cut = false): string {
  if (/^(?:<\|start\|>assistant)?<\|channel\|>/.test(reply)) {
    const [, final = ''] = reply.split(/<\|channel\|>final.{0,40}?<\|message\|>/)
    return final.split(/<\|(?:return|end)\|>/)[0] ?? ''
  }
  if (!/^(?:assistant)?(?:analysis|commentary)/.test(reply)) return reply
  const [, final] = reply.split('assistantfinal')
  // A whole reply may well begin with a name such as "analysisId".
  const isReasoning = reply.includes('assistantcommentary') || (cut && /^analysis\p{Lu}/u.test(reply))
  return final ?? (isReasoning ? '' : reply)
}

/** In one pass, since a model that is stuck may repeat a mark thousands of times. */
function withoutBlocks(text: string, reasoned = false): string {
  const marks = new RegExp(MARKS, 'gi')
  const openQuotes = new Set<string>()
  const neverClosed = new Set<string>()
  let [kept, from, lineStart] = ['', 0, 0]
  // Some chat templates put the opening tag in the prompt.
  let mayBeInThoughts = !reasoned
  let isLineBlank = true

  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const [mark, at] = [found[0].toLowerCase(), found.index]
    isLineBlank &&= text.slice(lineStart, at).trim() === ''
    // As models write a mark: opening a line or hard on a sentence's end.
    const isMeant = openQuotes.size === 0 && (isLineBlank || '.!?:。'.includes(text[at - 1] ?? ''))
    const block = BLOCKS.get(mark)
    if (mark === '<think>') mayBeInThoughts = false

    let end: number | undefined
    if (mark === '\n') {
      for (const quote of ['`', '"']) openQuotes.delete(quote)
    } else if (mark === END_OF_THOUGHTS) {
      if (!isMeant || !mayBeInThoughts || !beginsAnswer(text, marks.lastIndex)) continue
      kept = ''
      from = at
      end = marks.lastIndex
      mayBeInThoughts = false
    } else if (!block) {
      if (!openQuotes.delete(mark)) openQuotes.add(mark)
    } else if (isMeant && !neverClosed.has(mark)) {
      end = endOf(block.closing, text, marks.lastIndex)
      const before = (): string => (kept + text.slice(from, at)).trim()
      const isLast = end === undefined ? text[marks.lastIndex] !== ' ' || !before() : end === text.length
      if (block.isCall && isLast) return before().length < SHORTEST_ANSWER_BEFORE_A_CALL ? '' : before()
      if (end === undefined && !before()) return ''
      if (end === undefined) neverClosed.add(mark)
    }
    if (end !== undefined) [kept, from, marks.lastIndex] = [kept + text.slice(from, at), end, end]
    if (end !== undefined || mark === '\n') [lineStart, isLineBlank] = [marks.lastIndex, true]
  }
  return kept + text.slice(from)
}

/** A sentence about the tag would go on after a space or with punctuation. */
function beginsAnswer(text: string, at: number): boolean {
  const start = /[ \t]*$|[\p{L}\p{N}{[*#<]/muy
  start.lastIndex = at
  return start.test(text)
}

function endOf(closing: RegExp | undefined, text: string, from: number): number | undefined {
  if (!closing) return undefined
  closing.lastIndex = from
  return closing.test(text) ? closing.lastIndex : undefined
}

function escaped(text: string): string {
  return text.replace(/[|[\]/]/g, '\\$&')
}
