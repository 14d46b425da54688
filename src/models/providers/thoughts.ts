const LEADING_THOUGHTS = /^(\s*<(think|thinking|reasoning)>[\s\S]*?(<\/\2>|$))+/i
/** As models write it: opening a line or hard on a sentence's end, and with no space before what follows on that line. */
const END_OF_THOUGHTS = /(?<=^[ \t]*|[.!?。])<\/think>(?=[ \t]*$|[\p{L}\p{N}{[*#])/gmu

/** The text without the reasoning that some servers leave at its start. `reasoned`: this one sent it apart. */
export function withoutThoughts(text: string, reasoned = false): string {
  // Some chat templates put the opening tag in the prompt.
  for (const end of reasoned ? [] : text.matchAll(END_OF_THOUGHTS)) {
    const before = text.slice(0, end.index)
    if (before.includes('<think>')) break
    if (!endsInQuotation(before)) return text.slice(end.index + end[0].length)
  }
  return text.replace(LEADING_THOUGHTS, '')
}

function endsInQuotation(text: string): boolean {
  const isOpen = (within: string, mark: string): boolean => within.split(mark).length % 2 === 0
  const line = text.slice(text.lastIndexOf('\n') + 1)
  return isOpen(text, '```') || isOpen(line, '`') || isOpen(line, '"')
}
