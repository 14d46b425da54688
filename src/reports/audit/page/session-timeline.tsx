/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { AuditedSession } from '../../../audit/audit-result.js'
import type { Fate } from '../../../details/fate/fate.js'
import { groupBy } from '../../../support/collections.js'
import { count } from '../../../text/figures.js'
import { excerptAround } from '../../../text/plain-text.js'
import { detailAnchor, eventAnchor, summaryAnchor } from './anchors.js'
import { FATE_LOOKS, standingOf } from './standing.js'

const LANE = 18
const TOP = 20
const LONGEST_HINT = 80
/** Numbers of compactions closer than this share of the width would print over each other. */
const LABEL_ROOM = 0.06
/** How many marks stand side by side on a phone. A wide page has room for three in the place of each. */
const NARROW_SLOTS = 20
const SLOTS = 3 * NARROW_SLOTS

/** The session from its first turn to its last: a line at each compaction, and each detail where it was said. */
export function SessionTimeline({ session, listed }: { session: AuditedSession; listed: readonly Fate[] }): VNode {
  const { turns, compactions, details, events } = session
  const x = (turn: number): string => `${((100 * turn) / turns).toFixed(1)}%`
  const y = (lane: number): number => TOP + LANE * lane + LANE / 2
  const lanes = [...FATE_LOOKS.map(({ name }) => name), ...(events.length > 0 ? ['Events'] : [])]
  const bottom = TOP + LANE * lanes.length
  let lastLabel = Number.NEGATIVE_INFINITY

  // The lists below hold the same links, so the keyboard and screen readers skip these.
  return (
    <div class="timeline">
      <svg height={bottom + LANE} aria-hidden="true">
        {lanes.map((name, lane) => (
          <>
            <text x={-10} y={y(lane) + 4} text-anchor="end">
              {name}
            </text>
            <line class="rule" x2="100%" y1={y(lane)} y2={y(lane)} />
          </>
        ))}
        {compactions.map(({ number, after: { turn } }) => {
          const labelled = turn - lastLabel >= LABEL_ROOM * turns
          if (labelled) lastLabel = turn
          return (
            <a class="cut" href={`#${summaryAnchor(session, number)}`} tabindex={-1}>
              <line x1={x(turn)} x2={x(turn)} y1={TOP - 4} y2={bottom} />
              <text x={x(turn)} y={TOP - 8}>
                {labelled && number}
              </text>
            </a>
          )
        })}
        {FATE_LOOKS.map(({ fate, mark }, lane) => {
          const own = details.filter((detail) => standingOf(detail) === fate)
          const slots = [...groupBy(own, ({ said }) => Math.floor((SLOTS * (said.turn - 0.5)) / turns))].sort(
            ([a], [b]) => a - b,
          )
          let lastNarrow = Number.NEGATIVE_INFINITY
          return slots.map(([slot, [first, ...others]]) => {
            const onPhone = slot - lastNarrow >= SLOTS / NARROW_SLOTS
            if (onPhone) lastNarrow = slot
            return (
              <a
                class={onPhone ? fate : `${fate} wide`}
                href={first && listed.includes(fate) ? `#${detailAnchor(session, first)}` : undefined}
                tabindex={-1}
              >
                <title>{`Turn ${first?.said.turn}: ${excerptAround(first?.point ?? '', LONGEST_HINT)}${others.length > 0 ? ` (and ${others.length} more)` : ''}`}</title>
                <text
                  x={x(turns > SLOTS ? (turns * (slot + 0.5)) / SLOTS : (first?.said.turn ?? 0) - 0.5)}
                  y={y(lane) + 4}
                >
                  {mark}
                </text>
              </a>
            )
          })
        })}
        {events.map(({ place, compaction }, index) => (
          <a class="event" href={`#${eventAnchor(session, index)}`} tabindex={-1}>
            <text x={x((place ?? compactions[compaction - 1]?.after)?.turn ?? 0)} y={y(FATE_LOOKS.length) + 4}>
              ▲
            </text>
          </a>
        ))}
        <text y={bottom + 14}>turn 1</text>
        <text x="100%" y={bottom + 14} text-anchor="end">
          {count(turns)}
        </text>
      </svg>
    </div>
  )
}
