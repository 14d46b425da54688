import { expect, it } from 'vitest'
import { datesIn } from '../../text/dates.js'
import { dateMatch } from './relevance.js'

it.each(['3 June 2024', 'June 3rd, 2024', 'the 3rd of june 2024', '2024-06-03', '2024年6月3日', '[Mon 3 Jun 2024]'])(
  'reads the date in "%s"',
  (text) => expect(datesIn(text)).toEqual([{ year: 2024, month: 6, day: 3 }]),
)

it('reads a month that stands alone, but not a verb that is spelled like one', () => {
  expect(datesIn('What broke in March?')).toEqual([{ month: 3 }])
  expect(datesIn('We may march on.')).toEqual([])
})

it('matches the week after a day across the end of a month, and no other year', () => {
  const said = { year: 2024, month: 7, day: 2 }
  expect(dateMatch({ month: 6, day: 29 }, said)).toBeGreaterThan(dateMatch({ month: 7, day: 20 }, said))
  expect(dateMatch({ year: 2023, month: 7 }, said)).toBe(0)
})
