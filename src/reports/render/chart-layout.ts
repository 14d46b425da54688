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

export interface Size {
  width: number
  height: number
}

export function plotBox({ width, height }: Size, rightMargin: number): Box {
  return { left: 38, right: width - rightMargin, top: 34, bottom: height - 44 }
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

export const LABEL_HEIGHT = 15

/** No font can be measured here, so this errs on the wide side. */
export function labelWidth(text: string): number {
  return text.length * 7.5 + 2
}

/** The nearest box beside a point that keeps off other labels and, where it can, off the marks. */
export function placeLabel(
  { x, y, text }: { x: number; y: number; text: string },
  { bounds, labels, marks }: { bounds: Box; labels: readonly Box[]; marks: readonly Box[] },
): Box {
  const width = labelWidth(text)
  let best = { cost: Infinity, box: bounds }
  for (let rise = bounds.top - y; y + rise + LABEL_HEIGHT <= bounds.bottom; rise += 2) {
    for (const shift of [10, -width - 10, -width / 2, 26, -width - 26]) {
      const left = Math.max(bounds.left, Math.min(x + shift, bounds.right - width))
      const box = { left, right: left + width, top: y + rise, bottom: y + rise + LABEL_HEIGHT }
      const distance = Math.abs(rise + LABEL_HEIGHT / 2) + Math.max(0, box.left - x, x - box.right)
      if (distance >= best.cost) continue
      const hits = (others: readonly Box[]): number => others.filter((other) => overlap(box, other)).length
      const cost = distance + 10_000 * hits(labels) + 100 * hits(marks)
      if (cost < best.cost) best = { cost, box }
    }
  }
  return best.box
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

/** An estimate with the ends of its interval, in the chart's own units. */
export interface PlacedPoint {
  x: number
  y: number
  low: number
  high: number
  title: string
  /** Of its marker. */
  scale?: number
  isFaint?: boolean
}

/** What a label should keep off: the marker, its interval and the line that leads to it. */
export function marksOf({ x, y, low, high }: PlacedPoint, from = { x, y }): Box[] {
  const around = (x: number, y: number, reach: number): Box => ({
    left: x - reach,
    right: x + reach,
    top: y - reach,
    bottom: y + reach,
  })
  const steps = Math.floor(Math.hypot(x - from.x, y - from.y) / 8)
  const along = Array.from({ length: steps }, (_, step) =>
    around(from.x + ((x - from.x) * step) / steps, from.y + ((y - from.y) * step) / steps, 2),
  )
  return [around(x, y, 8), { left: x - 3, right: x + 3, top: high, bottom: low }, ...along]
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most))
}
