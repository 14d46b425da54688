import type { PartialDate } from '../../../text/dates.js'

/** People tell of a day's events for about a week. */
const DAYS_TOLD = 7

/** How likely what was said on one date is to tell of the date asked about: 1 in its month, 2 just after its day. */
export function dateMatch(asked: PartialDate, said: PartialDate): number {
  const toDays = ({ year = said.year ?? 0, month, day = 1 }: PartialDate): number =>
    Date.UTC(year, month - 1, day) / 86_400_000
  const inMonth = asked.month === said.month && (asked.year ?? said.year) === said.year
  if (asked.day === undefined) return inMonth ? 1 : 0
  const daysAfter = toDays(said) - toDays(asked)
  if (daysAfter >= -1 && daysAfter <= DAYS_TOLD) return 2
  return inMonth ? 0.5 : 0
}
