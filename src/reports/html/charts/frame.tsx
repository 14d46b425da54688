/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, VNode } from 'preact'
import { share } from '../../../text/figures.js'
import type { Look } from '../looks.js'
import { type Box, shareAxis } from './scales.js'

export interface Size {
  width: number
  height: number
}

interface FrameProps {
  box: Box
  ticks: { x: number; text: string }[]
  xTitle: string
  yTitle: string
}

/** The axes of a chart of shares. */
export function Frame({ box, ticks, xTitle, yTitle }: FrameProps): VNode {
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

export function plotBox({ width, height }: Size, rightMargin: number): Box {
  return { left: 38, right: width - rightMargin, top: 34, bottom: height - 44 }
}

export function Marker({
  look,
  x,
  y,
  scale = 1,
  title,
}: {
  look: Look
  x: number
  y: number
  scale?: number
  title: string
}): VNode {
  return (
    <path class="marker" d={look.marker} transform={`translate(${x} ${y}) scale(${scale})`}>
      <title>{title}</title>
    </path>
  )
}

const WIDTHS = { wide: 516, narrow: 350 }

/** Draws a chart at two widths, of which the styles show one: scaling it down would make its text too small. */
export function Chart({
  label,
  series,
  draw,
}: {
  label: string
  series: number
  draw(size: Size): ComponentChildren
}): VNode {
  const height = Math.max(320, 90 + 16 * series)
  return (
    <div>
      {Object.entries(WIDTHS).map(([name, width]) => (
        <svg class={`chart ${name}`} viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
          {draw({ width, height })}
        </svg>
      ))}
    </div>
  )
}
