import { excerptAround } from '../../text/excerpt.js'
import type { Claim } from './fate.js'
import { denialsOf } from './reading/negation.js'

const PASSAGE_LENGTH = 300

/** The claim's own words, if the context has them all word for word. */
export function findVerbatim(claim: Claim, blocks: readonly string[]): string | undefined {
  const isThere = (text: string): boolean => blocks.some((block) => standsIn(block, text.trim()))
  if ('statement' in claim) return isThere(claim.statement) ? claim.statement : undefined
  const { evidence, answers } = claim
  if (evidence.length === 0 || !evidence.every(isThere)) return undefined
  return excerptAround(evidence.join('\n'), PASSAGE_LENGTH, answers)
}

/** How far back a "not" is looked for. */
const LEAD_IN = 24
const RUNS_ON = /^(?:\w\w|\d[.,]\d)/

/** "port 654" does not stand in "port 6543", nor "push to main" in "never push to main". */
function standsIn(block: string, text: string): boolean {
  if (!text) return false
  for (let at = block.indexOf(text); at >= 0; at = block.indexOf(text, at + 1)) {
    const end = at + text.length
    if (RUNS_ON.test(block.slice(end - 1, end + 2)) || (at > 0 && RUNS_ON.test(block.slice(at - 1, at + 2)))) continue
    const leadIn = block
      .slice(Math.max(0, at - LEAD_IN), at)
      .split(/[\n.!?]/)
      .at(-1)
    if (!denialsOf(`${leadIn}…`).some((denial) => denial.text.endsWith('…'))) return true
  }
  return false
}
