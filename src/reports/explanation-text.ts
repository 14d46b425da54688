import type { Explanation } from '../store/explain.js'
import { armName, count, plural, share } from '../text/figures.js'
import { excerptAround, oneLine } from '../text/plain-text.js'
import { outcomeOf } from './outcome.js'
import type { Document, Lines, Quotation } from './render/document.js'
import { toText } from './render/text.js'

const EXCERPT_LENGTH = 500
const PASSAGE_LENGTH = 240

/** A screen or two, unless `withContext`: that cuts no passage or reply, and adds the contexts. */
export function explanationText(
  { session, probe, query, evidence, use, results }: Explanation,
  withContext: boolean,
): string {
  const age = probe.age === undefined ? '' : `, ${plural(probe.age, 'turn')} after its evidence`
  const several = results.some(({ row }) => row.repeat > 1)
  const sought = probe.statement === undefined ? probe.answers : [probe.statement]
  // A tool's output can spend a screen on 500 characters.
  const shortened = (text: string, length: number): string => excerptAround(oneLine(text), length, sought)
  const excerpt = (text: string): string[] =>
    withContext ? linesOf(excerptAround(text, EXCERPT_LENGTH, sought).trim()) : [shortened(text, EXCERPT_LENGTH)]
  const quote = (title: string, text: string | undefined): Quotation | false =>
    text !== undefined && { title, quote: withContext ? text : shortened(text, PASSAGE_LENGTH) }
  const describe = ({ row, context, blamedSummary }: Explanation['results'][number]): Document => {
    const { name, why, detail } = outcomeOf(row, blamedSummary)
    const cause = why && why.cause !== name ? ` (${why.cause})` : ''
    const score = row.score === undefined ? '' : `, score ${share(row.score)}`
    return [
      {
        lead: `${armName(row)}${several ? `, repeat ${row.repeat}` : ''}: ${name}${cause}${score}`,
        indented: [detail, quote('Closest passage', row.passage), quote('Reply', row.answer)],
      },
      withContext &&
        blamedSummary !== undefined &&
        !context?.includes(blamedSummary) && {
          lines: linesOf(`--- summary ${row.loss?.summary} ---\n${blamedSummary}\n--- end of summary ---`),
        },
      withContext &&
        context !== undefined && {
          lines: linesOf(`--- context (${count(row.contextTokens)} tokens) ---\n${context}--- end of context ---`),
        },
    ]
  }

  const fields: [string, string | Lines][] = [
    [probe.question === undefined ? 'Query' : 'Question', { lines: excerpt(query) }],
    probe.statement === undefined
      ? ['Expected', probe.answers.join(' | ') || 'that the history does not say']
      : ['Statement', probe.statement],
  ]
  if (probe.stale?.length) fields.push([probe.answers.length > 0 ? 'Stale' : 'Not', probe.stale.join(' | ')])
  for (const item of use ? [...evidence, use] : evidence) {
    const lines = [`${item.id}, in turn ${item.turn + 1}`, ...excerpt(item.text)]
    fields.push([item === use ? 'Used later' : 'Evidence', { lines }])
  }
  return toText([
    `${session}, probe ${probe.id} (${probe.kind}), asked after turn ${probe.turn + 1}${age}`,
    { fields },
    ...results.flatMap(describe),
    !withContext && 'Add --context for the exact contexts, and --strategy or --window to see fewer.',
  ])
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/)
}
