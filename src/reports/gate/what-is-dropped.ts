import type { ProbeChange } from '../../gate/verdict/comparison.js'
import { groupBy, unique } from '../../support/collections.js'
import { plural } from '../../text/figures.js'
import { excerptAround } from '../../text/plain-text.js'
import type { Document } from '../document/document.js'

const EXAMPLES = 3
const MOST_KINDS = 6
const LONGEST_EXAMPLE = 160

/** A probe in the session's words. A comparison of two baselines has none. */
export function wordsOf({ statement, question, expected = [] }: ProbeChange): string | undefined {
  return statement ?? (question ? `${question} (${expected[0]})` : expected[0])
}

/** The lost probes by kind, in their order, each kind with examples and where to find them. */
export function whatIsDropped(lost: readonly ProbeChange[], heading: string): Document {
  if (lost.length === 0) return []
  // A detail that is asked for after several compactions, perhaps as another kind, counts once.
  const distinct = [...groupBy(lost, (one) => `${one.session} ${wordsOf(one) ?? one.probe}`).values()].flatMap(
    (same) => same[0] ?? [],
  )
  const kinds = [...groupBy(distinct, ({ kind }) => kind)].slice(0, MOST_KINDS)
  const lines = kinds.flatMap(([kind, own]) => [
    `  ${excerptAround(kind, LONGEST_EXAMPLE)}: ${plural(own.length, 'detail')}`,
    ...examplesOf(own).map((one) => {
      const words = excerptAround(wordsOf(one)?.replace(/\s+/g, ' ') ?? '', LONGEST_EXAMPLE)
      return `    - ${words && `${words}  `}[${one.session} ${one.probe}]`
    }),
  ])
  return [{ lines: [`${heading}:`, ...lines] }]
}

/** From different sessions where there are enough, since a fault of the prompt shows in many. */
function examplesOf(lost: readonly ProbeChange[]): ProbeChange[] {
  const firsts = [...groupBy(lost, ({ session }) => session).values()].flatMap((own) => own[0] ?? [])
  return unique([...firsts, ...lost]).slice(0, EXAMPLES)
}
