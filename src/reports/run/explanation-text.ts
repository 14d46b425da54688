import type { Explanation } from '../../store/explain.js'
import type { ProbeRow } from '../../store/load-run.js'
import { armName, count, plural, share } from '../../text/figures.js'
import { excerptAround, oneLine } from '../../text/plain-text.js'
import type { Lines } from '../document/document.js'
import { toText } from '../document/to-text.js'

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
  const quote = (label: string, text: string | undefined): Lines | false =>
    text !== undefined && quoted(label, withContext ? text : shortened(text, PASSAGE_LENGTH))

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
    ...results.flatMap(({ row, context, blamedSummary }) => [
      {
        lead: `${armName(row)}${several ? `, repeat ${row.repeat}` : ''}: ${outcome(row)}`,
        indented: [
          whatBecameOfIt(row),
          row.miss !== row.loss && row.miss?.detail,
          quote('Closest passage', row.passage),
          quote('Reply', row.answer),
        ],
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
    ]),
    !withContext && 'Add --context for the exact contexts, and --strategy or --window to see fewer.',
  ])
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/)
}

function quoted(label: string, text: string): Lines {
  return { lines: linesOf(text).map((line, index) => (index === 0 ? `${label}: ${line}` : `  ${line}`)) }
}

function outcome({ status, miss, score, retained, evidenceKept, loss, fate }: ProbeRow): string {
  if (status === 'error' || status === 'not-applicable') return status
  // The answer's words can stand in a sentence about something else.
  if (fate === 'lost' && score === undefined && retained && !miss) return 'retained, but lost'
  if (fate === 'lost' && score === undefined) return miss ? `missed (${miss.cause}), lost` : `lost (${loss?.cause})`
  if (fate && score === undefined) return fate
  const scored = score === undefined ? '' : `, score ${share(score)}${fate ? `, ${fate}` : ''}`
  if (miss) return `missed (${miss.cause})${scored}`
  if (score !== undefined) return `answered${scored}`
  if (retained || evidenceKept) return 'kept'
  return loss ? `evidence not kept (${loss.cause})` : 'nothing to measure without a reader'
}

/** What became of a probe's evidence in one context. */
export function whatBecameOfIt(row: Partial<ProbeRow>): string | undefined {
  const found = whatWasFound(row)
  const verdicts = row.fateVerdicts?.map(({ judge, fate }) => `${judge}: ${fate ?? 'no verdict'}`)
  return verdicts ? `${found ?? ''} Its fate was put to a judge (${verdicts.join('; ')}).`.trim() : found
}

function whatWasFound(row: Partial<ProbeRow>): string | undefined {
  const { error, loss, evidenceKept, retained, compacted, summariesSince = 0 } = row
  if (error || loss) return error ?? loss?.detail
  if (evidenceKept) return 'The evidence is in the context word for word.'
  if (!retained) return undefined
  const after = compacted ? ` after ${plural(summariesSince, 'summary', 'summaries')}` : ''
  return `The evidence is not there whole, but the answer is still in the context${after}.`
}
