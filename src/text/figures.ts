export const UNKNOWN = '–'

/** Made on first use: the first one loads the locale's data, and a worker thread seldom needs any. */
function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let made: Intl.NumberFormat | undefined
  return (value) => {
    made ??= new Intl.NumberFormat('en-US', options)
    return made.format(value)
  }
}

const whole = numberFormat({ maximumFractionDigits: 0 })
const short = numberFormat({ notation: 'compact', maximumSignificantDigits: 3 })

export function share(value: number | undefined): string {
  return value === undefined ? UNKNOWN : value.toFixed(2)
}

export function signed(value: number | undefined): string {
  return value === undefined ? UNKNOWN : `${value < 0 ? '-' : '+'}${Math.abs(value).toFixed(2)}`
}

export function count(value: number | undefined): string {
  return value === undefined ? UNKNOWN : whole(value)
}

export function tokens(value: number | undefined): string {
  return value === undefined ? UNKNOWN : short(value).replace('K', 'k')
}

export function dollars(value: number | undefined): string {
  return value === undefined ? UNKNOWN : `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`
}

/** "0.51 [0.45, 0.57]", or the estimate alone where there is no interval. */
export function withInterval(
  measure: { mean: number; low?: number; high?: number } | undefined,
  format = share,
): string {
  const interval = measure?.low === undefined ? '' : ` [${format(measure.low)}, ${format(measure.high)}]`
  return format(measure?.mean) + interval
}

/** "4.31M → 1.79M". */
export function fromTo({ before, after }: { before?: number; after?: number }, format: typeof count): string {
  return (before ?? after) === undefined ? UNKNOWN : `${format(before)} → ${format(after)}`
}

export function capitalised(text: string): string {
  return text.replace(/^./, (initial) => initial.toUpperCase())
}

export function plural(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${count(amount)} ${amount === 1 ? noun : nouns}`
}

export function armName({ strategy, window }: { strategy: string; window?: number }): string {
  return window === undefined ? strategy : `${strategy} at ${count(window)}`
}

const oneDecimal = numberFormat({ maximumFractionDigits: 1 })
const signedDecimal = numberFormat({
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: 'exceptZero',
})

/** A difference of shares in points: "-5.2". Two decimals of a share could not show which side of a limit it is on. */
export function points(difference: number | undefined): string {
  return difference === undefined ? UNKNOWN : signedDecimal(difference * 100)
}

/** A share in hundredths, with no sign: "5". */
export function hundredths(share: number): string {
  return oneDecimal(share * 100)
}
