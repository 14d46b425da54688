/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { type ArmSummary, cachedTotalTokens } from '../../../scoring/summarize-run.js'
import type { Measure } from '../../../stats/clustered-mean.js'
import { groupBy } from '../../../support/collections.js'
import { armName, tokens, withInterval } from '../../../text/figures.js'
import { excerpt } from '../excerpt.js'
import { baseName, type LookOf } from '../looks.js'
import { Frame, Marker, plotBox, type Size } from './frame.js'
import { LABEL_HEIGHT, placeLabel } from './place-labels.js'
import { type Box, logAxis, shareAxis, tenths } from './scales.js'

export interface Cost {
  title: string
  of(arm: ArmSummary): number | undefined
}

export const CONTEXT_TOKENS: Cost = { title: 'Mean context tokens', of: (arm) => arm.contextTokens }
export const TOTAL_TOKENS: Cost = { title: 'Total tokens', of: (arm) => arm.totalTokens }
export const CACHED_TOKENS: Cost = { title: 'With prompt caching', of: cachedTotalTokens }

interface CostPlotProps extends Size {
  arms: readonly ArmSummary[]
  cost: Cost
  /** The costs whose charts stand together, and so share a scale. */
  costs: readonly Cost[]
  basis: string
  lookOf: LookOf
}

interface Point {
  arm: ArmSummary
  x: number
  y: number
  low: number
  high: number
}

/** Fidelity against cost. A strategy's windows, in the order given, are joined by a line and grow in size. */
export function CostPlot({ arms, cost, costs, basis, lookOf, ...size }: CostPlotProps): VNode {
  const box = plotBox(size, 8)
  const amounts = costs.flatMap(({ of }) => arms.flatMap((arm) => of(arm) || []))
  const [x, y] = [logAxis(amounts, box), shareAxis(box)]
  const toPoint = (arm: ArmSummary, spent: number, { mean, low = mean, high = mean }: Measure): Point => ({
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
        const look = lookOf(strategy)
        const end = { x: 0, y: 0, ...line.at(-1), text: excerpt(baseName(strategy), 22) }
        const label = placeLabel(end, room)
        room.labels.push(label)
        const near = { x: clamp(end.x, label.left, label.right), y: clamp(end.y, label.top, label.bottom) }
        const onLeft = label.right <= end.x
        return (
          <g class={look.colour}>
            {Math.hypot(near.x - end.x, near.y - end.y) > 14 && (
              <path class="leader" d={`M${end.x} ${end.y}L${near.x} ${near.y}`} />
            )}
            <path
              class="line"
              stroke-dasharray={look.dash}
              d={`M${line.map((point) => `${point.x} ${point.y}`).join('L')}`}
            />
            {line.map(({ arm, x, y, low, high }, index) => (
              <g>
                {low !== high && <path class="whisker" d={`M${x} ${low}V${high}m-3 0h6M${x} ${low}m-3 0h6`} />}
                <Marker
                  {...{ look, x, y }}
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

/** What a label should keep off: the marker, its interval and the line that leads to it. */
function marksOf({ x, y, low, high }: Point, from = { x, y }): Box[] {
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
