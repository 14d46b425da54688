/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Measure } from '../../../stats/clustered-mean.js'
import { plural, withInterval } from '../../../text/figures.js'
import { excerpt } from '../excerpt.js'
import { baseName, type LookOf } from '../looks.js'
import { Frame, Marker, plotBox, type Size } from './frame.js'
import { labelWidth, spreadLabels } from './place-labels.js'
import { shareAxis, tenths } from './scales.js'

/** A point with fewer probes behind it is drawn faint. */
export const FEW_PROBES = 10

/** A measure for each strategy in each group. */
export interface Breakdown {
  groups: string[]
  series: { strategy: string; measures: (Measure | undefined)[] }[]
}

interface LinePlotProps extends Size, Breakdown {
  xTitle: string
  basis: string
  lookOf: LookOf
}

export function LinePlot({ groups, series, xTitle, basis, lookOf, ...size }: LinePlotProps): VNode {
  const labelOf = (strategy: string): string => excerpt(baseName(strategy), Math.floor(size.width / 23))
  const box = plotBox(size, 14 + Math.max(...series.map(({ strategy }) => labelWidth(labelOf(strategy)))))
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
        const [look, end, labelY = 0] = [lookOf(strategy), points.at(-1), labelYs[index]]
        return (
          <g class={look.colour}>
            {points.map(({ x, y, few }, at) => {
              const from = points[at - 1]
              const style = few || from?.few ? 'line faint' : 'line'
              return from && <path class={style} stroke-dasharray={look.dash} d={`M${from.x} ${from.y}L${x} ${y}`} />
            })}
            {end && <path class="leader" d={`M${end.x} ${end.y}H${box.right - step / 2}L${box.right + 6} ${labelY}`} />}
            {points.map(({ x, y, few, group, measure }) => (
              <g class={few ? 'faint' : undefined}>
                <Marker
                  {...{ look, x, y }}
                  title={`${strategy}, ${groups[group]}: ${withInterval(measure)}, ${plural(measure.probes, 'probe')}`}
                />
              </g>
            ))}
            <text class="label" x={box.right + 10} y={labelY + 4}>
              {labelOf(strategy)}
            </text>
          </g>
        )
      })}
    </g>
  )
}
