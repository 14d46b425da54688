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
type PublishedCell = (typeof PUBLISHED_CELLS)[keyof typeof PUBLISHED_CELLS]

export type Rule =
  /** Counts on the whole 94-turn session. It holds if calls and tokens are both in their ranges. */
  | { test: 'price'; calls: Range; tokens: Range }
  /** The winner's replay and summarizer tokens over each rival's, for each session, at each window. */
  | { test: 'cheaper'; winner: ArmName; rivals: readonly ArmName[] }
  /** The winner's score, or with no reader its retention, less each rival's, on the probes that both have. */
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

/** Whom a comparison names the winner: the claim's, its rival, or neither. */
export type Lean = 'for' | 'against' | 'neither'

/** A claim to beat several rivals, or to win at several windows, falls with any one. Only its direction is tested. */
export function verdictOn(leans: readonly Lean[]): ClaimVerdict {
  if (leans.length === 0) return 'not measured'
  if (leans.includes('against')) return 'does not hold'
  return leans.includes('neither') ? 'inconclusive' : 'holds'
}
