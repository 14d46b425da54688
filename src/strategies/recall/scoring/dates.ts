/** As much of a date as a text gives. Months count from 1. */
export interface PartialDate {
  year?: number
  month: number
  day?: number
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const MONTH = MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join('|')
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?\\b'
const WRITTEN = new RegExp(`\\b(?:${DAY} (?:of )?)?(${MONTH})\\b(?: ${DAY})?(?:,? (\\d{4})\\b)?`, 'gi')
const NUMERIC = /(?<!\d)(\d{4})[-/年](\d{1,2})[-/月](\d{1,2})(?!\d)/g
/** Without a number beside them, these are more often words than months. */
const ALSO_WORDS = /^(?:may|march|[a-z]{3})$/
/** People tell of a day's events for about a week. */
const DAYS_TOLD = 7

export function datesIn(text: string): PartialDate[] {
  const dates: PartialDate[] = []
  for (const [, year, month, day] of text.matchAll(NUMERIC)) {
    dates.push({ year: Number(year), month: Number(month), day: Number(day) })
  }
  for (const [whole, dayBefore, name = '', dayAfter, year] of text.matchAll(WRITTEN)) {
    if (ALSO_WORDS.test(whole)) continue
    const month = MONTHS.findIndex((known) => known.startsWith(name.toLowerCase())) + 1
    dates.push({ year: Number(year) || undefined, month, day: Number(dayBefore ?? dayAfter) || undefined })
  }
  return dates
}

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
