import type { Box } from './scales.js'

export const LABEL_HEIGHT = 15

/** No font can be measured here, so this errs on the wide side. */
export function labelWidth(text: string): number {
  return text.length * 7.5 + 2
}

/** Moves labels of one column apart, as little as it can and in their order. */
export function spreadLabels(wanted: readonly number[], { top, bottom }: Box): number[] {
  const labels = wanted.map((y, index) => ({ y, index })).sort((a, b) => a.y - b.y)
  let floor = top
  for (const label of labels) {
    label.y = Math.max(label.y, floor)
    floor = label.y + LABEL_HEIGHT
  }
  let ceiling = bottom
  for (const label of labels.toReversed()) {
    label.y = Math.min(label.y, ceiling)
    ceiling = label.y - LABEL_HEIGHT
  }
  return labels.sort((a, b) => a.index - b.index).map(({ y }) => y)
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
