import { unique } from '../../support/collections.js'

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const DATE = /^(\d{1,2}|[a-z]{3,9})[-./ ](\d{1,2}|[a-z]{3,9}),?[-./ ](\d{4})$/i

/** The ISO dates that a spreadsheet may have respelled as this text: two for `3/2/2026`, none for what is no date. */
export function dateReadings(text: string): string[] {
  const [, first = '', second = '', year] = DATE.exec(text) ?? []
  const reading = (month: string, day: string): string[] => {
    const number = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1
    const valid = number >= 1 && number <= 12 && Number(day) >= 1 && Number(day) <= 31
    return valid ? [`${year}-${String(number).padStart(2, '0')}-${day.padStart(2, '0')}`] : []
  }
  return unique([...reading(first, second), ...reading(second, first)])
}
