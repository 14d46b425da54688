/** Judges mark from 0 to this. */
export const TOP_MARK = 3

/** Whether a probe's value, from 0 to 1, counts as a miss. */
export function isMiss(value: number): boolean {
  return value < 0.5
}
