interface Axis {
  place(value: number): number
  ticks: number[]
}

/** The plotting area, in the chart's own units. */
export interface Box {
  left: number
  right: number
  top: number
  bottom: number
}

export function shareAxis({ top, bottom }: Box): Axis {
  return { place: (value) => tenths(bottom - value * (bottom - top)), ticks: [0, 0.25, 0.5, 0.75, 1] }
}

/** Costs differ by factors, so their axis is logarithmic. */
export function logAxis(values: readonly number[], { left, right }: Box): Axis {
  const [least, most] = [Math.min(...values) / 1.4, Math.max(...values) * 1.4]
  const span = Math.log10(most / least)
  const steps = span > 3 ? [1] : span > 1.9 ? [1, 3] : span > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7]
  const ticks: number[] = []
  for (let power = 10 ** Math.floor(Math.log10(least)); power <= most; power *= 10) {
    ticks.push(...steps.map((step) => step * power).filter((tick) => tick >= least && tick <= most))
  }
  return { place: (value) => tenths(left + (Math.log10(value / least) / span) * (right - left)), ticks }
}

export function tenths(value: number): number {
  return Math.round(value * 10) / 10
}
