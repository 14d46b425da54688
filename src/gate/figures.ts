import { UNKNOWN } from '../reports/figures.js'

const amount = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 })
const signedAmount = new Intl.NumberFormat('en-US', {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: 'exceptZero',
})

/** A difference of shares in points: "-5.2". Two decimals of a share could not show which side of a limit it is on. */
export function points(difference: number | undefined): string {
  return difference === undefined ? UNKNOWN : signedAmount.format(difference * 100)
}

/** A share in hundredths, with no sign: "5". */
export function hundredths(share: number): string {
  return amount.format(share * 100)
}
