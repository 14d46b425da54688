const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const MONTH = MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join('|')
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?\\b'
const WRITTEN = new RegExp(`\\b(?:${DAY} (?:of )?)?(${MONTH})\\b(?: ${DAY})?(?:,? (\\d{4})\\b)?`, 'gi')
const NUMERIC = /(?<!\d)(\d{4})[-/年](\d{1,2})[-/月](\d{1,2})(?!\d)/g
/** Without a number beside them, these are more often words than months. */
const ALSO_WORDS = /^(?:may|march|[a-z]{3})$/
const YEAR_LAST = /^(\d{1,2}|[a-z]{3,9})[-./ ](\d{1,2}|[a-z]{3,9}),?[-./ ](\d{4})$/i
const WEEKDAY = /\(?\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\)?/
const CLOCK =
  /(?<![\d:+])(\d{1,2}):(\d\d)(?::(\d\d)([.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?\s*(z\b|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?\b|utc|gmt)?/
const CANONICAL = /^\d{4}-\d\d-\d\d(T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-][01]\d:[0-5]\d)?)?$/
const LONGEST_SPELLING = 80

/** As much of a date as a text gives. Months count from 1. */
export interface PartialDate {
  year?: number
  month: number
  day?: number
}

export type DateReading = { iso: string } | { problem: string }

/**
 * Spells a date in ISO 8601, with the day, time and zone as written. `Date.parse` would guess at 03/02/2026, and
 * put a time without a zone into the machine's.
 */
export function isoDate(written: string | number): DateReading {
  const text = String(written).trim()
  const unreadable = { problem: 'is not a date. Write it as 2026-03-02 or 2026-03-02T09:14:00Z' }
  if (text.length > LONGEST_SPELLING) return unreadable
  if (CANONICAL.test(text)) return isRealDay(text.slice(0, 10)) ? { iso: withZ(text) } : unreadable
  if (/^(\d{9,10}|\d{12,13})(\.\d+)?$/.test(text)) return { iso: fromEpoch(Number(text)) }

  const spelling = text
    .toLowerCase()
    .replace(/^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)/, '$1-$2-$3 $4:$5:$6')
    .replace(/(?<=\d)t(?=\d)/, ' ')
    .replace(WEEKDAY, ' ')
  const clock = CLOCK.exec(spelling)
  const time = clock ? timeOf(clock) : ''
  const [day, otherDay] = new Set(possibleDays(spelling.replace(CLOCK, ' ')).filter(isRealDay))
  if (day === undefined || !CANONICAL.test(day + time)) return unreadable
  return otherDay
    ? { problem: `could be ${day} or ${otherDay}. Write the year first, like that` }
    : { iso: withZ(day + time) }
}

/** The ISO dates that a spreadsheet may have respelled as this text: two for `3/2/2026`, none for what is no date. */
export function dateReadings(text: string): string[] {
  const [, first = '', second = '', year = ''] = YEAR_LAST.exec(text) ?? []
  const days = [spellDay(year, first.slice(0, 3), second), spellDay(year, second.slice(0, 3), first)]
  return [...new Set(days)].filter(isRealDay)
}

/** The dates that a running text mentions. */
export function datesIn(text: string): PartialDate[] {
  const dates: PartialDate[] = []
  for (const [, year, month, day] of text.matchAll(NUMERIC)) {
    dates.push({ year: Number(year), month: Number(month), day: Number(day) })
  }
  for (const [whole, dayBefore, name = '', dayAfter, year] of text.matchAll(WRITTEN)) {
    if (ALSO_WORDS.test(whole)) continue
    dates.push({
      year: Number(year) || undefined,
      month: monthNamed(name),
      day: Number(dayBefore ?? dayAfter) || undefined,
    })
  }
  return dates
}

function withZ(iso: string): string {
  return iso.replace(/[+-]00:00$/, 'Z')
}

function fromEpoch(count: number): string {
  // As seconds this is the year 5138, and as milliseconds 1973.
  const milliseconds = count < 1e11 ? count * 1000 : count
  return new Date(Math.round(milliseconds)).toISOString().replace('.000Z', 'Z')
}

function timeOf([, hour = '', minute, second = '00', fraction = '', half, zone = '']: RegExpExecArray): string {
  const isTwelveHour = half !== undefined && Number(hour) <= 12
  const hours = isTwelveHour ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : hour
  const [, zoneHours, zoneMinutes = '00'] = /([+-]\d\d):?(\d\d)?/.exec(zone) ?? []
  const offset = zoneHours ? `${zoneHours}:${zoneMinutes}` : zone && 'Z'
  return `T${twoDigits(hours)}:${minute}:${second}${fraction.replace(',', '.')}${offset}`
}

function possibleDays(spelling: string): string[] {
  const parts = spelling
    .replace(/\b(?:on|at|of)\b|(?<=\d)(?:st|nd|rd|th)\b/g, ' ')
    .replace(/^(\d{4})(\d\d)(\d\d)\b/, '$1 $2 $3')
    .split(/[\s,./年月日-]+/)
    .filter(Boolean)
  if (parts.length !== 3) return []
  const [first = '', second = '', third = ''] = parts
  if (first.length === 4 && Number(first) > 0) return [spellDay(first, second, third)]
  return [spellDay(third, second, first), spellDay(third, first, second)]
}

function spellDay(year: string, month: string, day: string): string {
  return `${year}-${twoDigits(monthNamed(month) || month)}-${twoDigits(day)}`
}

/** Counts from 1, and gives 0 for what is no month's name or abbreviation. */
function monthNamed(word: string): number {
  return word.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(word.toLowerCase())) + 1 : 0
}

function isRealDay(day: string): boolean {
  // `Date` rolls 30 February over into March.
  return /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).getUTCDate() === Number(day.slice(8))
}

function twoDigits(part: string | number): string {
  return String(part).padStart(2, '0')
}
