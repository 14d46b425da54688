/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Run } from '../../../store/load-run.js'
import type { ReplayRecord } from '../../../store/records.js'
import { groupBy, unique } from '../../../support/collections.js'
import { count, plural } from '../../../text/figures.js'
import { plainLine } from '../../../text/plain-text.js'
import { excerpt } from '../excerpt.js'
import type { LookOf } from '../looks.js'
import { inView, Name, Section } from '../parts.js'
import type { View } from '../view.js'

/** Each takes up to 6 kB of the file. */
const MOST_STRIPS = 400
const [WIDTH, HEIGHT, TICK] = [1000, 100, 16]

export function ContextSizes({ run, views }: { run: Run; views: readonly View[] }): VNode | null {
  const drawable = run.replays.filter(({ repeat, totals }) => repeat === 1 && totals?.contexts?.sizes.length)
  const replaysOf = groupBy(drawable, ({ session }) => session)
  const longestFirst = run.sessions.filter(({ session }) => replaysOf.has(session)).sort((a, b) => b.turns - a.turns)
  const sessions = longestFirst.slice(0, Math.ceil(MOST_STRIPS / run.manifest.arms.length))
  if (sessions.length === 0) return null
  const rest =
    sessions.length < longestFirst.length
      ? ` To keep the file small, only the ${plural(sessions.length, 'longest session')} can be picked.`
      : ''
  return (
    <Section
      title="Context size, turn by turn"
      caption={`The tokens sent before each turn. A dashed line is the window, and the ticks below mark compactions.${rest}`}
    >
      <div class="controls">
        <label>
          Session{' '}
          <select name="sizes" autocomplete="off">
            {sessions.map(({ session, turns }) => (
              <option value={plainLine(session)}>{`${excerpt(session, 60)} (${plural(turns, 'turn')})`}</option>
            ))}
          </select>
        </label>
      </div>
      {sessions.map(({ session, turns }, index) => (
        <div data-sizes={plainLine(session)} hidden={index > 0}>
          {views.map(({ window, lookOf }, view) => (
            <div {...inView(view)}>
              <Strips
                {...{ turns, lookOf }}
                replays={replaysOf.get(session)?.filter((replay) => replay.window === window) ?? []}
              />
            </div>
          ))}
        </div>
      ))}
    </Section>
  )
}

interface StripProps {
  turns: number
  lookOf: LookOf
}

function Strips({ replays, turns, lookOf }: StripProps & { replays: ReplayRecord[] }): VNode {
  if (replays.length === 0) return <p class="soft">This session has no sizes here.</p>
  const ticks = unique([0, 0.25, 0.5, 0.75, 1].map((part) => Math.round(part * (turns - 1))))
  return (
    <div>
      {replays.map((replay) => (
        <Strip {...{ replay, turns, lookOf }} />
      ))}
      <div class="strip">
        <svg class="turns" aria-hidden="true">
          {ticks.map((turn) => (
            <text
              x={`${xOf(turn, turns) / (WIDTH / 100)}%`}
              y={12}
              text-anchor={turn === 0 ? 'start' : turn === turns - 1 ? 'end' : 'middle'}
            >
              {turn === 0 ? 'Turn 1' : count(turn + 1)}
            </text>
          ))}
        </svg>
      </div>
    </div>
  )
}

function Strip({ replay, turns, lookOf }: StripProps & { replay: ReplayRecord }): VNode {
  const { strategy, window = 0, totals } = replay
  const { sizes = [], turnsPerSize = 1 } = totals?.contexts ?? {}
  const compactions = totals?.summarizedAt ?? []
  const peak = Math.max(...sizes)
  const yOf = (size: number): number => Math.round(HEIGHT * (1 - size / Math.max(window, peak, 1)))
  const outline = `M${sizes.map((size, slot) => `${xOf(slot * turnsPerSize, turns)} ${yOf(size)}`).join(' ')}H${WIDTH}`
  const marks = unique(compactions.map((turn) => Math.round(xOf(turn, turns) / 4) * 4))
  const { colour } = lookOf(strategy)
  return (
    <div class="strip">
      <div>
        <Name {...{ strategy, lookOf }} />
        <small>{`Peak ${count(peak)}${compactions.length > 0 ? ` · ${plural(compactions.length, 'compaction')}` : ''}`}</small>
      </div>
      <svg class={colour} viewBox={`0 0 ${WIDTH} ${HEIGHT + TICK}`} preserveAspectRatio="none" aria-hidden="true">
        {window > 0 && <path class="ticks faint" stroke-dasharray="3 4" d={`M0 ${yOf(window)}H${WIDTH}`} />}
        <path class="area" d={`${outline}V${HEIGHT}H0z`} />
        <path class="line" d={outline} />
        <path class="ticks" d={marks.map((x) => `M${x} ${HEIGHT}v${TICK}`).join('')} />
      </svg>
    </div>
  )
}

function xOf(turn: number, turns: number): number {
  return Math.round((WIDTH * turn) / Math.max(1, turns - 1))
}
