/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { type ArmSummary, cachedTotalTokens } from '../../scoring/summarize-run.js'
import type { Measure } from '../../stats/clustered-mean.js'
import { labelOf } from '../../store/arm.js'
import type { ReplayRecord } from '../../store/records.js'
import { groupBy, unique } from '../../support/collections.js'
import { armName, count, plural, share, tokens, withInterval } from '../../text/figures.js'
import { excerptAround } from '../../text/plain-text.js'
import { SeriesName } from './elements.js'
import type { StyleOf } from './series.js'

export type Chart = CostChart | LineChart | SizeChart

const WIDTHS = { wide: 516, narrow: 350 }

/** Draws a plot at two widths, of which the styles show one: scaling it down would make its text too small. */
export function ChartFigure({ chart }: { chart: Chart }): VNode {
  if ('replays' in chart) return <SizeStrips {...chart} />
  const height = Math.max(320, 90 + 16 * ('arms' in chart ? chart.arms : chart.series).length)
  const label = `${chart.basis} against ${('arms' in chart ? chart.cost.title : chart.xTitle).toLowerCase()}. The next table has the figures.`
  return (
    <div>
      {Object.entries(WIDTHS).map(([name, width]) => (
        <svg class={`chart ${name}`} viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
          {'arms' in chart ? (
            <CostPlot {...chart} {...{ width, height }} />
          ) : (
            <LinePlot {...chart} {...{ width, height }} />
          )}
        </svg>
      ))}
    </div>
  )
}

interface Cost {
  title: string
  of(arm: ArmSummary): number | undefined
}

export const CONTEXT_TOKENS: Cost = { title: 'Mean context tokens', of: (arm) => arm.contextTokens }
export const TOTAL_TOKENS: Cost = { title: 'Total tokens', of: (arm) => arm.totalTokens }
export const CACHED_TOKENS: Cost = { title: 'With prompt caching', of: cachedTotalTokens }

interface CostChart {
  arms: readonly ArmSummary[]
  cost: Cost
  /** The costs whose charts stand together, and so share a scale. */
  costs: readonly Cost[]
  basis: string
  styleOf: StyleOf
}

/** Fidelity against cost. A strategy's windows, in the order given, are joined by a line and grow in size. */
export function CostPlot({ arms, cost, costs, basis, styleOf, ...size }: CostChart & Size): VNode {
  const box = plotBox(size, 8)
  const amounts = costs.flatMap(({ of }) => arms.flatMap((arm) => of(arm) || []))
  const [x, y] = [logAxis(amounts, box), shareAxis(box)]
  const drawn = arms.flatMap((arm) => (cost.of(arm) && arm.fidelity ? { arm, ...arm.fidelity } : []))
  const lines = [...groupBy(drawn, ({ arm }) => arm.strategy)].map(([strategy, own]) => ({
    strategy,
    points: own.map(({ arm, mean, low = mean, high = mean }, index) => ({
      x: x.place(cost.of(arm) ?? 0),
      y: y.place(mean),
      low: y.place(low),
      high: y.place(high),
      scale: tenths(0.5 + (0.7 * (index + 1)) / own.length),
      title: `${armName(arm)}: ${withInterval(arm.fidelity)}, ${tokens(cost.of(arm))} tokens`,
    })),
  }))
  const ticks = x.ticks.map((tick) => ({ x: x.place(tick), text: tokens(tick) }))
  return (
    <g>
      <Frame box={box} ticks={ticks} xTitle={`${cost.title} (log scale)`} yTitle={basis} />
      <LabelledLines lines={lines} box={box} styleOf={styleOf} longestName={22} />
    </g>
  )
}

/** A point with fewer probes behind it is drawn faint. */
export const FEW_PROBES = 10

/** A measure for each strategy in each group. */
interface LineChart {
  groups: string[]
  series: { strategy: string; measures: (Measure | undefined)[] }[]
  xTitle: string
  basis: string
  styleOf: StyleOf
}

function LinePlot({ groups, series, xTitle, basis, styleOf, ...size }: LineChart & Size): VNode {
  const longestName = Math.floor(size.width / 23)
  const names = series.map((one) => excerptAround(labelOf(one), longestName))
  const box = plotBox(size, 14 + Math.max(...names.map(labelWidth)))
  const step = (box.right - box.left) / groups.length
  const xOf = (group: number): number => tenths(box.left + step * (group + 0.5))
  const lines = series.map(({ strategy, measures }) => ({
    strategy,
    points: measures.flatMap((measure, group) => {
      if (!measure) return []
      const y = shareAxis(box).place(measure.mean)
      const title = `${strategy}, ${groups[group]}: ${withInterval(measure)}, ${plural(measure.probes, 'probe')}`
      return { x: xOf(group), y, low: y, high: y, title, isFaint: measure.probes < FEW_PROBES }
    }),
  }))
  // Where the bands' names would touch, each is named by its start.
  const crowded = groups.some((group) => labelWidth(group) > step + 6)
  const ticks = groups.map((group, index) => ({ x: xOf(index), text: crowded ? group.replace(/[-+].*/, '') : group }))

  return (
    <g>
      <Frame box={box} ticks={ticks} xTitle={crowded ? `${xTitle}, from` : xTitle} yTitle={basis} />
      <LabelledLines lines={lines} box={{ ...box, right: size.width }} styleOf={styleOf} longestName={longestName} />
    </g>
  )
}

interface LinesProps {
  lines: { strategy: string; points: PlacedPoint[] }[]
  /** Where their names may stand. */
  box: Box
  styleOf: StyleOf
  longestName: number
}

/** Each strategy's points, joined by a line that has its name near its end. */
function LabelledLines({ lines, box, styleOf, longestName }: LinesProps): VNode[] {
  const room = {
    bounds: { ...box, top: box.top - LABEL_HEIGHT - 4 },
    labels: [] as Box[],
    marks: lines.flatMap(({ points }) => points.flatMap((point, index) => marksOf(point, points[index - 1]))),
  }
  return lines.map(({ strategy, points }) => {
    const { colour, dash, marker } = styleOf(strategy)
    const end = { x: 0, y: 0, ...points.at(-1), text: excerptAround(labelOf({ strategy }), longestName) }
    const label = placeLabel(end, room)
    room.labels.push(label)
    const near = { x: clamp(end.x, label.left, label.right), y: clamp(end.y, label.top, label.bottom) }
    const isFar = Math.hypot(near.x - end.x, near.y - end.y) > 14
    const [labelX, anchor] = label.right <= end.x ? [label.right, 'end' as const] : [label.left, 'start' as const]
    return (
      <g class={colour}>
        {isFar && <path class="leader" d={`M${end.x} ${end.y}L${near.x} ${near.y}`} />}
        {points.map(({ x, y, isFaint }, index) => {
          const from = points[index - 1]
          const kind = isFaint || from?.isFaint ? 'line faint' : 'line'
          return from && <path class={kind} stroke-dasharray={dash} d={`M${from.x} ${from.y}L${x} ${y}`} />
        })}
        {points.map(({ x, y, low, high, title, scale = 1, isFaint }) => (
          <g class={isFaint ? 'faint' : undefined}>
            {low !== high && <path class="whisker" d={`M${x} ${low}V${high}m-3 0h6M${x} ${low}m-3 0h6`} />}
            <path class="marker" d={marker} transform={`translate(${x} ${y}) scale(${scale})`}>
              <title>{title}</title>
            </path>
          </g>
        ))}
        <text class="label" x={labelX} y={label.bottom - 4} text-anchor={anchor}>
          {end.text}
        </text>
      </g>
    )
  })
}

interface FrameProps {
  box: Box
  ticks: { x: number; text: string }[]
  xTitle: string
  yTitle: string
}

/** The axes of a chart of shares. */
function Frame({ box, ticks, xTitle, yTitle }: FrameProps): VNode {
  const y = shareAxis(box)
  return (
    <g>
      <text x={0} y={12}>
        {yTitle}
      </text>
      {y.ticks.map((tick) => (
        <g>
          <path class="rule" d={`M${box.left} ${y.place(tick)}H${box.right}`} />
          <text x={box.left - 8} y={y.place(tick) + 4} text-anchor="end">
            {share(tick)}
          </text>
        </g>
      ))}
      {ticks.map(({ x, text }) => (
        <g>
          <path class="rule" d={`M${x} ${box.bottom}v5`} />
          <text x={x} y={box.bottom + 19} text-anchor="middle">
            {text}
          </text>
        </g>
      ))}
      <text x={(box.left + box.right) / 2} y={box.bottom + 38} text-anchor="middle">
        {xTitle}
      </text>
    </g>
  )
}

/** The size of one session's contexts, turn by turn, under each strategy. */
interface SizeChart {
  replays: readonly ReplayRecord[]
  turns: number
  styleOf: StyleOf
}

const STRIP = { width: 1000, height: 100, tick: 16 }

function SizeStrips({ replays, turns, styleOf }: SizeChart): VNode {
  const { width, height, tick } = STRIP
  const xOf = (turn: number): number => Math.round((width * turn) / Math.max(1, turns - 1))
  const strips = replays.map(({ strategy, window = 0, totals }) => {
    const { sizes = [], turnsPerSize = 1 } = totals?.contexts ?? {}
    const compactions = totals?.summarizedAt ?? []
    const peak = Math.max(...sizes)
    const yOf = (size: number): number => Math.round(height * (1 - size / Math.max(window, peak, 1)))
    const outline = `M${sizes.map((size, slot) => `${xOf(slot * turnsPerSize)} ${yOf(size)}`).join(' ')}H${width}`
    const marks = unique(compactions.map((turn) => Math.round(xOf(turn) / 4) * 4))
    return (
      <div class="strip">
        <div>
          <SeriesName name={labelOf({ strategy })} series={styleOf(strategy)} />
          <small>{`Peak ${count(peak)}${compactions.length > 0 ? ` · ${plural(compactions.length, 'compaction')}` : ''}`}</small>
        </div>
        <svg
          class={styleOf(strategy).colour}
          viewBox={`0 0 ${width} ${height + tick}`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          {window > 0 && <path class="ticks faint" stroke-dasharray="3 4" d={`M0 ${yOf(window)}H${width}`} />}
          <path class="area" d={`${outline}V${height}H0z`} />
          <path class="line" d={outline} />
          <path class="ticks" d={marks.map((x) => `M${x} ${height}v${tick}`).join('')} />
        </svg>
      </div>
    )
  })
  const ticks = unique([0, 0.25, 0.5, 0.75, 1].map((part) => Math.round(part * (turns - 1))))
  const anchorOf = (turn: number): 'start' | 'middle' | 'end' =>
    turn === 0 ? 'start' : turn === turns - 1 ? 'end' : 'middle'
  return (
    <div>
      {strips}
      <div class="strip">
        <svg class="turns" aria-hidden="true">
          {ticks.map((turn) => (
            <text x={`${(100 * xOf(turn)) / width}%`} y={12} text-anchor={anchorOf(turn)}>
              {turn === 0 ? 'Turn 1' : count(turn + 1)}
            </text>
          ))}
        </svg>
      </div>
    </div>
  )
}

/** An estimate and its interval on a short line, which is small enough for a table's cell. */
export interface Range {
  measure: Measure
  scale: [least: number, most: number]
  /** Where upright lines cross it. All but the first are dashed. */
  rules: number[]
}

export function RangeMark({ measure: { mean, low = mean, high = mean }, scale: [least, most], rules }: Range): VNode {
  const at = (value: number): string => `${tenths(100 * clamp((value - least) / (most - least), 0, 1))}%`
  return (
    <svg class="range" aria-hidden="true">
      {rules.map(at).map((x, index) => (
        <line class="whisker" stroke-dasharray={index > 0 ? '2 2' : undefined} x1={x} x2={x} y1={-4} y2={18} />
      ))}
      <line class="line" x1={at(low)} x2={at(high)} y1={7} y2={7} />
      <circle class="marker" cx={at(mean)} cy={7} r={3.5} />
    </svg>
  )
}

interface Axis {
  place(value: number): number
  ticks: number[]
}

/** The plotting area, in the chart's own units. */
interface Box {
  left: number
  right: number
  top: number
  bottom: number
}

export interface Size {
  width: number
  height: number
}

function plotBox({ width, height }: Size, rightMargin: number): Box {
  return { left: 38, right: width - rightMargin, top: 34, bottom: height - 44 }
}

function shareAxis({ top, bottom }: Box): Axis {
  return { place: (value) => tenths(bottom - value * (bottom - top)), ticks: [0, 0.25, 0.5, 0.75, 1] }
}

/** Costs differ by factors, so their axis is logarithmic. */
function logAxis(values: readonly number[], { left, right }: Box): Axis {
  const [least, most] = [Math.min(...values) / 1.4, Math.max(...values) * 1.4]
  const span = Math.log10(most / least)
  const steps = span > 3 ? [1] : span > 1.9 ? [1, 3] : span > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7]
  const ticks: number[] = []
  for (let power = 10 ** Math.floor(Math.log10(least)); power <= most; power *= 10) {
    ticks.push(...steps.map((step) => step * power).filter((tick) => tick >= least && tick <= most))
  }
  return { place: (value) => tenths(left + (Math.log10(value / least) / span) * (right - left)), ticks }
}

function tenths(value: number): number {
  return Math.round(value * 10) / 10
}

const LABEL_HEIGHT = 15

/** No font can be measured here, so this errs on the wide side. */
function labelWidth(text: string): number {
  return text.length * 7.5 + 2
}

/** The nearest box beside a point that keeps off other labels and, where it can, off the marks. */
function placeLabel(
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
interface PlacedPoint {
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
function marksOf({ x, y, low, high }: PlacedPoint, from = { x, y }): Box[] {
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

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most))
}
