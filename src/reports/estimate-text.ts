import { PRICES_DATED } from '../models/prices.js'
import type { RoleEstimate } from '../run/estimate.js'
import { addCharges } from '../store/costs.js'
import type { Charge } from '../store/records.js'
import { unique } from '../support/collections.js'
import { count, dollars } from '../text/figures.js'
import { toText } from './render/text.js'

export function estimateText(estimates: readonly RoleEstimate[]): string {
  if (estimates.length === 0) return 'No model is named, so this run makes no calls and costs nothing.'
  const cells = ({ calls, usage, usd }: Omit<Charge, 'cut'>): string[] => [
    count(calls),
    count(usage.input),
    count(usage.output),
    dollars(usd),
  ]
  const total = addCharges(estimates)
  const lengths = unique(estimates.map(({ role, assumedReplyTokens }) => `${role} ${assumedReplyTokens}`))
  const rows = [
    ...estimates.map((one) => [one.label ? `${one.role} (${one.label})` : one.role, one.model, ...cells(one)]),
    ['total', '', ...cells(total)],
  ]
  const assumptions = [
    `Nothing was called. Replies are taken to have this many tokens: ${lengths.join(', ')}. Cached replies are left out.`,
    `Thinking comes on top, and Claude counts more tokens than we do. Prices are those of ${PRICES_DATED}.`,
    ...(total.usd === undefined ? ['For a model with no known price, add --price SPEC=IN,OUT.'] : []),
  ]
  const head = ['Role', 'model', 'calls', 'input tokens', 'output tokens', 'cost']
  return toText([{ head, rows, textColumns: 2 }, { lines: assumptions }])
}
