import { tokensOf } from './pages.js'

/** In a clone, the package's scripts stand for the command. */
const START = /^(?:bothways |(?:npx -y pnpm@10|pnpm) (?:bothways |(?=(?:bench|gate|reproduce)\b)))/

/** What follows the name of our command, or nothing if the line runs another. */
export const argumentsOf = (line) => (START.test(line) ? line.replace(START, '') : undefined)

/** The lines of a page's `sh` blocks. A `text` block right after one is what its last line `prints`. */
export function commandsOf(page) {
  const blocks = tokensOf(page).filter(({ type }) => type !== 'space')
  return blocks.flatMap(({ type, lang, text }, at) => {
    if (type !== 'code' || lang !== 'sh') return []
    const lines = text
      .replace(/\\\n/g, ' ')
      .split('\n')
      .map((line) => line.replace(/(^|\s+)# .*/, ''))
      .filter(Boolean)
    const prints = blocks[at + 1]?.lang === 'text' ? blocks[at + 1].text : undefined
    return lines.map((line, index) => ({ line, prints: index === lines.length - 1 ? prints : undefined }))
  })
}

/** The first part of `shown` that `output` lacks. An ellipsis stands for any text, and the parts must come in order. */
export function firstMissing(shown, output) {
  let from = 0
  for (const part of shown.split('…').map((one) => one.trim())) {
    const at = output.indexOf(part, from)
    if (at < 0) return part
    from = at + part.length
  }
  return undefined
}
