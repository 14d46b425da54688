import type { Fate } from '../details/fate/fate.js'
import type { ProbeRow } from '../store/load-run.js'
import { isMiss, type Loss } from '../store/records.js'
import { plural } from '../text/figures.js'

/** Where a reader was scored, or a baseline has only a value, it is `answered` or `missed`. Elsewhere it is the fate. */
export type OutcomeName = Fate | 'answered' | 'missed' | 'unscored' | 'error' | 'not-applicable'

/** The one thing that every report says of a probe in a context. */
export interface ProbeOutcome {
  name: OutcomeName
  /** What became of the detail, whatever a reader made of it. */
  fate?: Fate
  /** Why it was missed, or why the context lacks its words. probes.csv has this. */
  why?: Loss
  /** The number of the summary that left it out. */
  blamed?: number
  /** What happened, in sentences. */
  detail?: string
}

/** A baseline knows no more of a row than its value. `blamedText` is that of the summary which `row.loss` names. */
export function outcomeOf(row: Partial<ProbeRow>, blamedText?: string): ProbeOutcome {
  const { value, evidenceKept, miss, loss, info } = row
  const fate = fateOf(row)
  // Where nothing was scored, evidence that is not there is the miss.
  const why = value === undefined && evidenceKept === false ? loss : miss
  const isBlamed = fate !== 'kept' && fate !== 'unclear' && loss?.summary !== undefined
  const answers = info?.answers ?? []
  const holdsAnswer = isBlamed && blamedText && answers.length > 0 && anyOfWords(answers).test(blamedText)
  const verdicts = row.fateVerdicts?.map(({ judge, fate }) => `${judge}: ${fate ?? 'no verdict'}`)
  const sentences = [
    holdsAnswer
      ? `The answer's words stand in summary ${loss.summary}, but apart from what the probe asks about, so they do not count.`
      : whatWasFound(row),
    miss !== loss && miss?.detail,
    verdicts && `Its fate was put to a judge (${verdicts.join('; ')}).`,
  ]
  const detail = sentences.filter(Boolean).join(' ') || undefined
  return { name: nameOf(row, fate), fate, why, blamed: isBlamed && !holdsAnswer ? loss.summary : undefined, detail }
}

function fateOf({ fate, retained, evidenceKept }: Partial<ProbeRow>): Fate | undefined {
  // The search for the answer and the rule for fates disagree, and either can be wrong.
  if (fate === 'lost' && retained) return 'unclear'
  const isThere = retained ?? evidenceKept
  return fate ?? (isThere === undefined ? undefined : isThere ? 'kept' : 'lost')
}

function nameOf({ status, score, value }: Partial<ProbeRow>, fate: Fate | undefined): OutcomeName {
  if (status === 'error' || status === 'not-applicable') return status
  if (value !== undefined && (score !== undefined || !fate)) return isMiss(value) ? 'missed' : 'answered'
  return fate ?? 'unscored'
}

function whatWasFound({
  error,
  loss,
  fate,
  evidenceKept,
  retained,
  compacted,
  summariesSince = 0,
}: Partial<ProbeRow>): string | undefined {
  if (error) return error
  if (evidenceKept) return 'The evidence is in the context word for word.'
  if (!retained) return loss?.detail
  if (fate === 'lost' || fate === 'unclear')
    return `The answer's words are in the context, but perhaps about something else. The figures count it as retained, and its fate as ${fate}.`
  const after = compacted ? ` after ${plural(summariesSince, 'summary', 'summaries')}` : ''
  return `The evidence is not there whole, but the answer is still in the context${after}.`
}

/** Finds and captures any of these, unless it is part of a longer word or number: 16 is not in "4.16.0". */
export function anyOfWords(words: readonly string[]): RegExp {
  const longestFirst = words.filter(Boolean).sort((a, b) => b.length - a.length)
  const choices = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')
  return new RegExp(`(?<!\\w|\\d[.,:](?=\\d))(${choices || '(?!)'})(?!\\w|(?<=\\d)[.,:]\\d)`, 'i')
}
