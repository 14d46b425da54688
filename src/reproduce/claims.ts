import type { Corpus } from './corpora.js'

export const ARMS = ['thrift', 'compact', 'naive'] as const
export type ArmName = (typeof ARMS)[number]

export const FIXED_BY_THE_PROTOCOL = ['strategies', 'windows', 'outputReserve', 'plant', 'probeWriter'] as const

export type ClaimVerdict = 'holds' | 'does not hold' | 'inconclusive' | 'not measured'

/** A cell counts for a claim only under its published name, window and output reserve. */
const PUBLISHED_CELLS = {
  edge: { name: 'constrained-edge', window: 8192, outputReserve: 512 },
  low: { name: 'control-low', window: 32_768, outputReserve: 512 },
  high: { name: 'control-high', window: 131_072, outputReserve: 512 },
  reasoning: { name: 'reasoning', window: 131_072, outputReserve: 4096 },
  frontier: { name: 'frontier', window: 1_048_576, outputReserve: 2048 },
} as const
export type PublishedCell = (typeof PUBLISHED_CELLS)[keyof typeof PUBLISHED_CELLS]

export type Rule =
  /** Counts on the whole 94-turn session. In both ranges it holds; outside them, data or wiring may be why. */
  | { test: 'price'; calls: Range; tokens: Range }
  /** The winner's replay and summarizer tokens over each rival's, for each session: at each window, and over all. */
  | { test: 'cheaper'; winner: ArmName; rivals: readonly ArmName[] }
  /** The winner's score less each rival's, on the probes that both have. */
  | { test: 'better'; winner: ArmName; rivals: readonly ArmName[] }
  /** The published functions do not take the window, so no result of theirs could confirm it. Calls are only counted. */
  | { test: 'untestable' }

export type Range = readonly [least: number, most: number]

export interface Claim {
  id: string
  claim: string
  published: string
  cells: readonly PublishedCell[]
  rule: Rule
}

export const CLAIMS: readonly Claim[] = [
  {
    id: 'compact-price',
    claim: "Compact's price",
    published: '80 to 89 summarizer calls and 380k to 550k extra tokens in 94 turns; Thrift has none',
    cells: [PUBLISHED_CELLS.edge],
    rule: { test: 'price', calls: [80, 89], tokens: [380_000, 550_000] },
  },
  {
    id: 'thrift-cheapest',
    claim: 'Thrift is cheapest',
    published: 'about half the tokens an answer',
    cells: Object.values(PUBLISHED_CELLS),
    rule: { test: 'cheaper', winner: 'thrift', rivals: ['compact', 'naive'] },
  },
  {
    id: 'thrift-wins-tight',
    claim: 'Thrift wins in a tight window',
    published: '0.82 against 0.75 for the next arm, of 3',
    cells: [PUBLISHED_CELLS.edge],
    rule: { test: 'better', winner: 'thrift', rivals: ['compact', 'naive'] },
  },
  {
    id: 'compact-leads-128k',
    claim: 'Compact leads at the 128k control',
    published: "1.40 against Thrift's 1.27, of 3",
    cells: [PUBLISHED_CELLS.high],
    rule: { test: 'better', winner: 'compact', rivals: ['thrift', 'naive'] },
  },
  {
    id: 'compact-wins-reasoning',
    claim: 'Compact wins on the reasoning model',
    published: '1.48 against 1.13, of 3',
    cells: [PUBLISHED_CELLS.reasoning],
    rule: { test: 'better', winner: 'compact', rivals: ['thrift', 'naive'] },
  },
  {
    id: 'compact-silent-1m',
    claim: 'Compact never fires at 1M',
    published: '0 calls',
    cells: [PUBLISHED_CELLS.frontier],
    rule: { test: 'untestable' },
  },
]

/** Where a 95% interval lies: wholly on the claim's side, wholly on the other, or neither. */
export type Lean = 'for' | 'against' | 'neither'

export interface Leans extends Record<Exclude<Corpus, 'whole'>, readonly Lean[]> {
  /** The cut is one session's pieces, so it has no interval, and its leans are only the sides of its estimates. */
  cutIsOneSession: boolean
}

/** The cut corpus has the original's shape, so it decides where it has an interval. */
export function decidingCorpus({ cut, cutIsOneSession }: Leans): 'cut' | 'others' {
  return cut.length > 0 && !cutIsOneSession ? 'cut' : 'others'
}

/**
 * The verdict on a comparison, from each corpus's leans, one for each rival. The whole session is the same text as the
 * cut one, and has no say.
 *
 * It holds if the deciding corpus and the cut are for it against every rival, and the other sessions are not against it.
 * It does not hold only if both corpora are against it and the run's models are beyond doubt. Only the direction is tested.
 */
export function verdictOnComparison(leans: Leans, inDoubt: boolean): ClaimVerdict {
  const { cut, others } = leans
  if (cut.length + others.length === 0) return 'not measured'
  const deciding = leans[decidingCorpus(leans)]
  const isFavoured = deciding.length > 0 && [...deciding, ...cut].every((lean) => lean === 'for')
  if (isFavoured && !others.includes('against')) return 'holds'
  return cut.includes('against') && others.includes('against') && !inDoubt ? 'does not hold' : 'inconclusive'
}
