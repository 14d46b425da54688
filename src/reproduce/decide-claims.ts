import { standsIn } from '../scoring/stand-in.js'
import { groupBy, unique } from '../support/collections.js'
import { count } from '../text/figures.js'
import { type Figure, qualityDifferences, summarizerUse, tokenRatios } from './claim-figures.js'
import { CLAIMS, type Claim, type ClaimVerdict, type Lean, type Range, type Rule, verdictOn } from './claims.js'
import { type CellRun, resultsOf } from './summarize-cells.js'

export interface ClaimResult extends Pick<Claim, 'id' | 'claim' | 'published'> {
  /** About this replication, and not about the original's own data. */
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
}

type Comparison = Extract<Rule, { winner: unknown }>
type Outcome = Omit<ClaimResult, keyof Claim>

const WHY_OPEN = {
  mined: 'Mined questions copy their evidence, which favours a search.',
  'stand-in': "No model wrote Compact's summaries, and one could change this.",
  paraphrase: "The lead over a model's summary is small enough for a reader to close.",
}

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

function price(cells: readonly CellRun[], calls: Range, extraTokens: Range): Outcome {
  const parts = [
    { figures: summarizerUse(cells, 'compact', 'calls'), range: calls },
    { figures: summarizerUse(cells, 'compact', 'tokens'), range: extraTokens },
    { figures: summarizerUse(cells, 'thrift', 'calls'), range: [0, 0] as const },
  ]
  const figures = parts.flatMap((part) => part.figures)
  const ours = figures.find(({ corpus }) => corpus === 'whole')
  if (!ours) return { ...unmeasured('It needs a session of 94 turns.'), figures }
  // The number of calls is the same whoever writes the summaries. Their tokens are not.
  const isOpen = cells.some((cell) => standsIn(cell.run, resultsOf(cell, 'whole', 'compact')))
  const misses = parts.flatMap(({ figures, range: [least, most] }) =>
    figures
      .filter(({ corpus, unit }) => corpus === 'whole' && !(isOpen && unit === 'tokens'))
      .filter(({ value }) => value < least || value > most)
      .map(({ unit, value }) => `Its ${unit} are ${value < least ? 'below' : 'above'} the published range.`),
  )
  if (misses.length > 0) return { verdict: 'does not hold', note: misses.join(' '), ours, figures }
  if (isOpen) return { verdict: 'inconclusive', note: WHY_OPEN['stand-in'], ours, figures }
  return { verdict: 'holds', note: 'Calls and tokens are in the published ranges.', ours, figures }
}

function cheaper(cells: readonly CellRun[], rule: Comparison): Outcome {
  const windows = [...groupBy(cells, ({ cell }) => cell.window)].map(([window, own]): WindowResult => {
    const at = (figure: Figure): Figure => ({ ...figure, measure: `${figure.measure} at ${count(window)}`, window })
    const figures = tokenRatios(own, rule.winner, rule.rivals).map(at)
    return { window, verdict: verdictOn(leansOf(rule, figures)), figures }
  })
  // A sum over the cells would lean toward the dearest, and hide a window that says otherwise.
  const outcome = compare(
    rule,
    windows.map(({ figures }) => figures),
  )
  const won = windows.filter(({ verdict }) => verdict === 'holds').map(({ window }) => count(window))
  const where =
    won.length > 0 && outcome.verdict !== 'holds'
      ? `It holds at ${won.join(' and ')}, and is claimed for every window. `
      : ''
  return { ...outcome, note: where + outcome.note, figures: tokenRatios(cells, rule.winner, rule.rivals), windows }
}

function better(cells: readonly CellRun[], rule: Comparison): Outcome {
  const figures = cells.map((cell) => qualityDifferences(cell, rule.winner, rule.rivals))
  const outcome = compare(rule, figures)
  return { ...outcome, note: [outcome.note, ...cells.flatMap(departures)].join(' '), figures: figures.flat() }
}

/** How a cell's test of quality differs from the published one. */
function departures({ cell: { publishedModel }, run }: CellRun): string[] {
  const { summarizer, reader, judges } = run.manifest.settings
  if (!reader) return [`Retention is a proxy for answers, and ${publishedModel} was not run.`]
  const others = unique([summarizer, reader]).filter((spec) => !names(spec, publishedModel))
  return [
    ...(others.length > 0 ? [`Run on ${others.join(' and ')}, in place of ${publishedModel}.`] : []),
    ...(judges.length === 0 ? ['With no judges, replies are scored by match from 0 to 1.'] : []),
  ]
}

/** Hosts spell one model in many ways: "gemma4 31b" is gemma4:31b on one and google/gemma-4-31B-it on another. */
function names(spec: string, model: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '')
  return model.split(' ').every((word) => bare(spec).includes(bare(word)))
}

/** The pieces of a cut session are not independent, so the sessions as they were given decide. */
export function deciding(figures: readonly Figure[]): Figure[] {
  return figures.filter(({ corpus }) => corpus === 'uncut')
}

function leansOf({ rivals }: Comparison, figures: readonly Figure[]): Lean[] {
  const own = deciding(figures)
  // A rival with no probe in common has not been beaten.
  return own.length === 0 ? [] : rivals.map((name) => own.find(({ rival }) => rival === name)?.lean ?? 'neither')
}

/** From the figures of each window that the claim is about. */
function compare(rule: Comparison, byWindow: readonly Figure[][]): Omit<Outcome, 'figures'> {
  const verdict = verdictOn(byWindow.flatMap((figures) => leansOf(rule, figures)))
  const margin = ({ unit, value }: Figure): number => (unit === 'ratio' ? -value : value)
  const all = deciding(byWindow.flat()).sort((a, b) => margin(a) - margin(b))
  const [lost, open] = (['against', 'neither'] as const).map((side) => all.filter(({ lean }) => lean === side))
  const ours = lost?.[0] ?? open?.[0] ?? all[0]
  if (!ours) return { verdict, note: 'The arms have no results in common.' }
  if (verdict === 'holds') return { verdict, ours, note: `${rule.winner} beats both other arms.` }
  if (verdict === 'does not hold') {
    const winners = unique((lost ?? []).map(({ rival }) => rival))
    return { verdict, ours, note: `${rule.winner} loses to ${winners.join(' and ')}.` }
  }
  if (ours.low === undefined) return { verdict, ours, note: 'One session gives no interval.' }
  const noise = `The difference from ${ours.rival} is within the noise.`
  return { verdict, ours, note: ours.withheld ? WHY_OPEN[ours.withheld] : noise }
}

function untestable(cells: readonly CellRun[]): Outcome {
  const figures = summarizerUse(cells, 'compact', 'calls')
  const note = 'The published code cannot test this claim: Compact is not told the window, so it fires alike in any.'
  return { verdict: 'inconclusive', note, ours: figures.find(({ value }) => value > 0) ?? figures[0], figures }
}

function unmeasured(note: string): Outcome {
  return { verdict: 'not measured', note, figures: [] }
}
