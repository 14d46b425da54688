import { EXTRACTIVE } from '../models/extractive.js'
import { groupBy, unique } from '../support/collections.js'
import { count } from '../text/figures.js'
import { type Figure, scoreDifferences, sideOf, summarizerUse, tokenRatios } from './claim-figures.js'
import {
  CLAIMS,
  type Claim,
  type ClaimVerdict,
  decidingCorpus,
  type Lean,
  type Range,
  type Rule,
  verdictOnComparison,
} from './claims.js'
import type { Corpus } from './corpora.js'
import type { CellRun } from './summarize-cells.js'

export function usesStandIn({ run }: CellRun): boolean {
  return run.manifest.settings.summarizer === EXTRACTIVE
}

/** How the cells' models for these roles depart from the published ones, in sentences. */
export function modelDoubts(cells: readonly CellRun[], roles: readonly ('summarizer' | 'reader')[]): string[] {
  const specs = cells.flatMap(({ cell, run }) =>
    roles.flatMap((role) => {
      const spec = run.manifest.settings[role]
      return spec === undefined || spec === EXTRACTIVE || names(spec, cell.publishedModel) ? [] : spec
    }),
  )
  return [
    ...(cells.some(usesStandIn) ? ["Compact's summaries are the extractive stand-in's, not a model's."] : []),
    ...(specs.length > 0 ? [`Run on ${unique(specs).join(', ')}, in place of what was published.`] : []),
  ]
}

/** Hosts spell one model in many ways: "gemma4 31b" is gemma4:31b on one and google/gemma-4-31B-it on another. */
function names(spec: string, model: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '')
  return model.split(' ').every((word) => bare(spec).includes(bare(word)))
}

export interface ClaimResult extends Pick<Claim, 'id' | 'claim' | 'published'> {
  verdict: ClaimVerdict
  note: string
  /** The figure that the verdict turns on. In a comparison it is the one against the strongest rival. */
  ours?: Figure
  figures: Figure[]
  /** For a claim about every cell: the same rule, applied to each window alone. */
  windows?: WindowResult[]
}

export interface WindowResult extends Pick<ClaimResult, 'verdict' | 'figures'> {
  window: number
  /** The reason for the verdict, in a sentence or two. */
  finding: string
}

type Contest = Extract<Rule, { winner: unknown }>
type Outcome = Omit<ClaimResult, keyof Claim>
type Comparison = Omit<Outcome, 'note'> & { finding: string; cautions: readonly string[] }

/** Applies each claim's rule to a run of all the cells. */
export function decideClaims(cells: readonly CellRun[], complete: boolean): ClaimResult[] {
  return CLAIMS.map(({ cells: wanted, rule, ...claim }) => {
    if (!complete) return { ...claim, ...unmeasured('The run is incomplete, and part of the data gives no verdict.') }
    const own: CellRun[] = []
    for (const { name, window, outputReserve } of wanted) {
      const found = cells.find(
        ({ cell }) => cell.name === name && cell.window === window && cell.outputReserve === outputReserve,
      )
      const needs = `It needs the cell ${name}, with a window of ${count(window)} and a reserve of ${count(outputReserve)}.`
      if (!found) return { ...claim, ...unmeasured(needs) }
      own.push(found)
    }
    return { ...claim, ...apply(rule, own) }
  })
}

function apply(rule: Rule, cells: readonly CellRun[]): Outcome {
  switch (rule.test) {
    case 'price':
      return price(cells, rule.calls, rule.tokens)
    case 'cheaper':
      return cheaper(cells, rule)
    case 'better':
      return better(cells, rule)
    case 'untestable':
      return untestable(cells)
  }
}

function price(cells: readonly CellRun[], calls: Range, tokens: Range): Outcome {
  const parts = [
    { figures: summarizerUse(cells, 'compact', 'calls'), range: calls },
    { figures: summarizerUse(cells, 'compact', 'tokens'), range: tokens },
    { figures: summarizerUse(cells, 'thrift', 'calls'), range: [0, 0] as const },
  ]
  const figures = parts.flatMap((part) => part.figures)
  const ours = figures.find(({ corpus }) => corpus === 'whole')
  if (!ours) return { ...unmeasured('It needs a session of 94 turns.'), figures }
  const misses = parts.flatMap(({ figures, range: [least, most] }) =>
    figures
      .filter(({ corpus, value }) => corpus === 'whole' && (value < least || value > most))
      .map(({ unit, value }) => `${count(value)} ${unit} is ${value < least ? 'below' : 'above'} the published range.`),
  )
  const finding =
    misses.length === 0
      ? ['Calls and tokens are in the published ranges, with the history carried through all 94 turns.']
      : [
          ...misses,
          'That may come from the length of our turns, or from wiring: how their agent called Compact is not public.',
        ]
  const note = [...finding, ...modelDoubts(cells, ['summarizer'])].join(' ')
  return { verdict: misses.length === 0 ? 'holds' : 'inconclusive', note, ours, figures }
}

function cheaper(cells: readonly CellRun[], rule: Contest): Outcome {
  const decide = (some: readonly CellRun[]): Comparison =>
    compare(rule, tokenRatios(some, rule.winner, rule.rivals), modelDoubts(some, ['summarizer']))
  const overall = decide(cells)
  if (overall.verdict === 'not measured') return noted(overall)
  const windows = [...groupBy(cells, ({ cell }) => cell.window)].map(([window, own]): WindowResult => {
    const { verdict, finding, figures } = decide(own)
    const at = (figure: Figure): Figure => ({ ...figure, measure: `${figure.measure} at ${count(window)}`, window })
    return { window, verdict, finding, figures: figures.map(at) }
  })
  const list = new Intl.ListFormat('en-GB')
  const findings = [...groupBy(windows, ({ verdict, finding }) => `${verdict}. ${finding}`)].map(
    ([text, alike]) => `At ${list.format(alike.map(({ window }) => count(window)))}: ${text}`,
  )
  // The sum leans toward the dearest cells, and must not hide a window that says otherwise.
  const verdict = windows.every((one) => one.verdict === overall.verdict) ? overall.verdict : 'inconclusive'
  return { ...noted({ ...overall, verdict, finding: findings.join(' ') }), windows }
}

function better(cells: readonly CellRun[], rule: Contest): Outcome {
  const unread = cells.find(({ run }) => !run.manifest.settings.reader)
  if (unread)
    return unmeasured(
      `No model answers in the cell ${unread.cell.name}. Literal retention cannot tell who answers better.`,
    )
  const doubts = modelDoubts(cells, ['summarizer', 'reader'])
  if (cells.some(({ run }) => run.manifest.settings.judges.length === 0)) {
    doubts.push('With no judges, replies are scored by match from 0 to 1, not on the published scale.')
  }
  const figures = cells.flatMap((cell) => scoreDifferences(cell, rule.winner, rule.rivals))
  const outcome = noted(compare(rule, figures, doubts))
  // Answers from summaries that no model wrote say nothing of Compact, for or against.
  return outcome.verdict === 'holds' && cells.some(usesStandIn) ? { ...outcome, verdict: 'inconclusive' } : outcome
}

function compare({ winner, rivals }: Contest, figures: Figure[], doubts: readonly string[]): Comparison {
  const on = (corpus: Corpus): Figure[] => figures.filter((figure) => figure.corpus === corpus)
  // A rival with no probe in common has not been beaten.
  const leansOn = (corpus: Corpus, leanOf = ({ lean }: Figure): Lean => lean ?? 'neither'): Lean[] => {
    const leans = on(corpus).map(leanOf)
    return leans.length > 0 && leans.length < rivals.length ? [...leans, 'neither'] : leans
  }
  const cutIsOneSession = on('cut').some(({ independentSessions }) => independentSessions === 1)
  const leans = {
    cut: leansOn('cut', cutIsOneSession ? sideOf : undefined),
    others: leansOn('others'),
    cutIsOneSession,
  }
  const verdict = verdictOnComparison(leans, doubts.length > 0)
  const margin = ({ unit, value }: Figure): number => (unit === 'ratio' ? -value : value)
  const [ours] = on(leans.others.length > 0 ? decidingCorpus(leans) : 'cut').sort((a, b) => margin(a) - margin(b))
  if (!ours) return { verdict: 'not measured', finding: 'The arms have no results in common.', cautions: [], figures }

  const lostOn = (['cut', 'others'] as const).filter((corpus) => leansOn(corpus).includes('against')).join(' and ')
  let finding = `The intervals do not show that ${winner} beats both other arms.`
  if (cutIsOneSession && leans.others.every((lean) => lean === 'for')) {
    finding = `Both other arms lose to ${winner} on the other sessions, but not on the cut.`
  }
  if (ours.low === undefined) finding = 'One session gives no interval, and so no verdict.'
  if (lostOn) finding = `Another arm beats ${winner} on ${lostOn}. That may come from our data, wiring or models.`
  if (verdict === 'holds') finding = `Both other arms lose to ${winner}. The direction is tested, not the size.`
  if (verdict === 'does not hold') {
    finding = `Another arm beats ${winner} on both of our corpora. That is no verdict on the original's own data.`
  }
  const caution = cutIsOneSession
    ? ["The cut's pieces are all of one session, so it has a direction but no interval."]
    : []
  return { verdict, finding, cautions: [...caution, ...doubts], ours, figures }
}

function noted({ finding, cautions, ...outcome }: Comparison): Outcome {
  return { ...outcome, note: [finding, ...cautions].join(' ') }
}

function untestable(cells: readonly CellRun[]): Outcome {
  const figures = summarizerUse(cells, 'compact', 'calls')
  const fired = figures.find(({ value }) => value > 0)
  const note = [
    'The published code cannot test this claim: Compact does not take the window, and the first turn to age out causes a call.',
    fired
      ? 'So it fires here as at any window. Their agent may have been wired not to call it, and its count of 0 is not in dispute.'
      : 'No session here is long enough for that, so it would not fire at any window.',
  ].join(' ')
  return { verdict: 'inconclusive', note, ours: fired ?? figures[0], figures }
}

function unmeasured(note: string): Outcome {
  return { verdict: 'not measured', note, figures: [] }
}
