import { count } from '../text/figures.js'
import type { CellRun } from './cell-run.js'
import { type Figure, scoreDifferences, summarizerUse, tokenRatios } from './claim-figures.js'
import {
  CLAIMS,
  type Claim,
  type ClaimVerdict,
  type Lean,
  type Range,
  type Rule,
  verdictOnComparison,
} from './claims.js'
import type { Corpus } from './corpora.js'
import { modelDoubts, usesStandIn } from './doubts.js'

export interface ClaimResult extends Pick<Claim, 'id' | 'claim' | 'published'> {
  verdict: ClaimVerdict
  note: string
  /** The figure that the verdict turns on. In a comparison it is the one against the strongest rival. */
  ours?: Figure
  figures: Figure[]
}

type Contest = Extract<Rule, { winner: unknown }>
type Outcome = Omit<ClaimResult, keyof Claim>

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
      return compare(rule, tokenRatios(cells, rule.winner, rule.rivals), modelDoubts(cells, ['summarizer']))
    case 'better':
      return better(cells, rule)
    case 'silent':
      return silent(cells)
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
  const outcome = compare(rule, figures, doubts)
  // Answers from summaries that no model wrote say nothing of Compact, for or against.
  return outcome.verdict === 'holds' && cells.some(usesStandIn) ? { ...outcome, verdict: 'inconclusive' } : outcome
}

function compare({ winner, rivals }: Contest, figures: Figure[], doubts: readonly string[]): Outcome {
  const on = (corpus: Corpus): Figure[] => figures.filter((figure) => figure.corpus === corpus)
  // A rival with no probe in common has not been beaten.
  const leansOn = (corpus: Corpus): Lean[] => {
    const leans = on(corpus).map(({ lean = 'neither' }) => lean)
    return leans.length > 0 && leans.length < rivals.length ? [...leans, 'neither'] : leans
  }
  const leans = { whole: leansOn('whole'), cut: leansOn('cut'), others: leansOn('others') }
  const verdict = verdictOnComparison(leans, doubts.length > 0)
  const margin = ({ unit, value }: Figure): number => (unit === 'ratio' ? -value : value)
  const [ours] = on(leans.cut.length > 0 ? 'cut' : 'others').sort((a, b) => margin(a) - margin(b))
  if (!ours) return { ...unmeasured('The arms have no results in common.'), figures }

  const lostOn = (['cut', 'others'] as const).filter((corpus) => leans[corpus].includes('against')).join(' and ')
  let finding = `The intervals do not show that ${winner} beats both other arms.`
  if (ours.low === undefined) finding = 'One session gives no interval.'
  if (lostOn) finding = `Another arm beats ${winner} on ${lostOn}. That may come from our data, wiring or models.`
  if (verdict === 'holds') finding = `Both other arms lose to ${winner}. The direction is tested, not the size.`
  if (verdict === 'does not hold') {
    finding = `Another arm beats ${winner} on both of our corpora. That is no verdict on the original's own data.`
  }
  return { verdict, note: [finding, ...doubts].join(' '), ours, figures }
}

function silent(cells: readonly CellRun[]): Outcome {
  const figures = summarizerUse(cells, 'compact', 'calls')
  const ours = figures.find(({ value }) => value > 0)
  if (!ours) {
    const note = 'No session is long enough for a turn to age out, so Compact would not fire at any window.'
    return { verdict: 'inconclusive', note, ours: figures[0], figures }
  }
  const note =
    'This is a verdict on the published functions: they do not take the window, and the first turn to age out causes a call. ' +
    'Their agent may have been wired not to call them, so its count of 0 is not in dispute.'
  return { verdict: 'does not hold', note, ours, figures }
}

function unmeasured(note: string): Outcome {
  return { verdict: 'not measured', note, figures: [] }
}
