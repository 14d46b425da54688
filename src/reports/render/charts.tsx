/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { type ArmSummary, cachedTotalTokens } from '../../scoring/summarize-run.js'
import type { Measure } from '../../stats/clustered-mean.js'
import { labelOf } from '../../store/arm.js'
import type { ReplayRecord } from '../../store/records.js'
import { groupBy, unique } from '../../support/collections.js'
import { armName, count, plural, share, tokens, withInterval } from '../../text/figures.js'
import { excerptAround } from '../../text/plain-text.js'
import {
  type Box,
  clamp,
  LABEL_HEIGHT,
  labelWidth,
  logAxis,
  marksOf,
  type PlacedPoint,
  placeLabel,
  plotBox,
  type Size,
  shareAxis,
  spreadLabels,
  tenths,
} from './chart-layout.js'
import { SeriesName } from './elements.js'
import type { SeriesStyle, StyleOf } from './series.js'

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
  const toPoint = (
    arm: ArmSummary,
    spent: number,
    { mean, low = mean, high = mean }: Measure,
  ): PlacedPoint & { arm: ArmSummary } => ({
    arm,
    x: x.place(spent),
    y: y.place(mean),
    low: y.place(low),
    high: y.place(high),
  })
  const points = arms.flatMap((arm) => {
    const spent = cost.of(arm)
    return spent && arm.fidelity ? toPoint(arm, spent, arm.fidelity) : []
  })
  const series = [...groupBy(points, ({ arm }) => arm.strategy)]
  const room = {
    bounds: { ...box, top: box.top - LABEL_HEIGHT - 4 },
    labels: [] as Box[],
    marks: series.flatMap(([, line]) => line.flatMap((point, index) => marksOf(point, line[index - 1]))),
  }

  return (
    <g>
      <Frame
        box={box}
        ticks={x.ticks.map((tick) => ({ x: x.place(tick), text: tokens(tick) }))}
        xTitle={`${cost.title} (log scale)`}
        yTitle={basis}
      />
      {series.map(([strategy, line]) => {
        const style = styleOf(strategy)
        const end = { x: 0, y: 0, ...line.at(-1), text: excerptAround(labelOf({ strategy }), 22) }
        const label = placeLabel(end, room)
        room.labels.push(label)
        const near = { x: clamp(end.x, label.left, label.right), y: clamp(end.y, label.top, label.bottom) }
        const onLeft = label.right <= end.x
        return (
          <g class={style.colour}>
            {Math.hypot(near.x - end.x, near.y - end.y) > 14 && (
              <path class="leader" d={`M${end.x} ${end.y}L${near.x} ${near.y}`} />
            )}
            <path
              class="line"
              stroke-dasharray={style.dash}
              d={`M${line.map((point) => `${point.x} ${point.y}`).join('L')}`}
            />
            {line.map(({ arm, x, y, low, high }, index) => (
              <g>
                {low !== high && <path class="whisker" d={`M${x} ${low}V${high}m-3 0h6M${x} ${low}m-3 0h6`} />}
                <Marker
                  {...{ style, x, y }}
                  scale={tenths(0.5 + (0.7 * (index + 1)) / line.length)}
                  title={`${armName(arm)}: ${withInterval(arm.fidelity)}, ${tokens(cost.of(arm))} tokens`}
                />
              </g>
            ))}
            <text
              class="label"
              x={onLeft ? label.right : label.left}
              y={label.bottom - 4}
              text-anchor={onLeft ? 'end' : 'start'}
            >
              {end.text}
            </text>
          </g>
        )
      })}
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
  const nameOf = (strategy: string): string => excerptAround(labelOf({ strategy }), Math.floor(size.width / 23))
  const box = plotBox(size, 14 + Math.max(...series.map(({ strategy }) => labelWidth(nameOf(strategy)))))
  const step = (box.right - box.left) / groups.length
  const xOf = (group: number): number => tenths(box.left + step * (group + 0.5))
  const y = shareAxis(box)
  const lines = series.map(({ strategy, measures }) => ({
    strategy,
    points: measures.flatMap((measure, group) =>
      measure ? { measure, group, x: xOf(group), y: y.place(measure.mean), few: measure.probes < FEW_PROBES } : [],
    ),
  }))
  const labelYs = spreadLabels(
    lines.map(({ points }) => points.at(-1)?.y ?? box.bottom),
    box,
  )
  // Where the bands' names would touch, each is named by its start.
  const crowded = groups.some((group) => labelWidth(group) > step + 6)
  const ticks = groups.map((group, index) => ({ x: xOf(index), text: crowded ? group.replace(/[-+].*/, '') : group }))

  return (
    <g>
      <Frame box={box} ticks={ticks} xTitle={crowded ? `${xTitle}, from` : xTitle} yTitle={basis} />
      {lines.map(({ strategy, points }, index) => {
        const [style, end, labelY = 0] = [styleOf(strategy), points.at(-1), labelYs[index]]
        return (
          <g class={style.colour}>
            {points.map(({ x, y, few }, at) => {
              const from = points[at - 1]
              const kind = few || from?.few ? 'line faint' : 'line'
              return from && <path class={kind} stroke-dasharray={style.dash} d={`M${from.x} ${from.y}L${x} ${y}`} />
            })}
            {end && <path class="leader" d={`M${end.x} ${end.y}H${box.right - step / 2}L${box.right + 6} ${labelY}`} />}
            {points.map(({ x, y, few, group, measure }) => (
              <g class={few ? 'faint' : undefined}>
                <Marker
                  {...{ style, x, y }}
                  title={`${strategy}, ${groups[group]}: ${withInterval(measure)}, ${plural(measure.probes, 'probe')}`}
                />
              </g>
            ))}
            <text class="label" x={box.right + 10} y={labelY + 4}>
              {nameOf(strategy)}
            </text>
          </g>
        )
      })}
    </g>
  )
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

interface MarkerProps {
  style: SeriesStyle
  x: number
  y: number
  scale?: number
  title: string
}

function Marker({ style, x, y, scale = 1, title }: MarkerProps): VNode {
  return (
    <path class="marker" d={style.marker} transform={`translate(${x} ${y}) scale(${scale})`}>
      <title>{title}</title>
    </path>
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
      {rules.map((rule, index) => (
        <line
          class="whisker"
          stroke-dasharray={index > 0 ? '2 2' : undefined}
          x1={at(rule)}
          x2={at(rule)}
          y1={-4}
          y2={18}
        />
      ))}
      <line class="line" x1={at(low)} x2={at(high)} y1={7} y2={7} />
      <circle class="marker" cx={at(mean)} cy={7} r={3.5} />
    </svg>
  )
}
