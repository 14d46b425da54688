import type { Measure } from '../scoring/measure.js'
import type { Arm } from '../store/records.js'

export const UNKNOWN = '–'

const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })
const short = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })

export function share(value: number | undefined): string {
  return value === undefined ? UNKNOWN : value.toFixed(2)
}

export function signed(value: number | undefined): string {
  return value === undefined ? UNKNOWN : `${value < 0 ? '-' : '+'}${Math.abs(value).toFixed(2)}`
}

export function count(value: number | undefined): string {
  return value === undefined ? UNKNOWN : whole.format(value)
}

export function tokens(value: number | undefined): string {
  return value === undefined ? UNKNOWN : short.format(value).replace('K', 'k')
}

export function dollars(value: number | undefined): string {
  return value === undefined ? UNKNOWN : `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`
}

/** "0.51 [0.45, 0.57]", or the estimate alone where there is no interval. */
export function withInterval(measure: Measure | undefined, format = share): string {
  const interval = measure?.low === undefined ? '' : ` [${format(measure.low)}, ${format(measure.high)}]`
  return format(measure?.mean) + interval
}

export function plural(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${count(amount)} ${amount === 1 ? noun : nouns}`
}

export function armName({ strategy, window }: Arm): string {
  return window === undefined ? strategy : `${strategy} at ${count(window)}`
}
