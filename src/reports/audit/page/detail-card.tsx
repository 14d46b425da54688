/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { AuditEvent, AuditedDetail, AuditedSession, DetailFate } from '../../../audit/audit-result.js'
import type { Fate } from '../../../details/fate/fate.js'
import { excerptAround } from '../../../text/plain-text.js'
import { KIND_NAMES, placeName } from '../wording.js'
import { detailAnchor, eventAnchor, sessionAnchor, summaryAnchor } from './anchors.js'
import { FATE_LOOKS, standingOf } from './standing.js'

const LONGEST_PASSAGE: Record<Fate, number> = { lost: 400, unclear: 400, kept: 160 }

interface CardProps {
  session: AuditedSession
  /** The card stands outside its session's section, so it names the session, and its anchor belongs to the other. */
  away?: boolean
}

/** A detail: where it was said, what each compaction made of it, and what happened afterwards. */
export function DetailCard({ session, detail, away }: CardProps & { detail: AuditedDetail }): VNode {
  const { kind, said, fates, lostIn } = detail
  const anchor = detailAnchor(session, detail)
  const standing = standingOf(detail)
  const telling = fates.findLast((one) => (lostIn ? one.compaction === lostIn : one.fate === standing))
  return (
    <li class={`card ${standing}`} id={away ? undefined : anchor}>
      <p class="origin">
        <a href={`#${anchor}`}>{KIND_NAMES[kind]}</a> from {placeName(said)}
        {!away && <SourceId id={said.id} />}
        {away && <SessionLink session={session} />}
      </p>
      <Quote detail={detail} />
      <p class="trail">
        {fates.map((one) => (
          <a class={`fate ${one.fate}`} href={`#${summaryAnchor(session, one.compaction)}`}>
            {fateName(one, detail)}
          </a>
        ))}
      </p>
      <dl>
        {telling && <Nearest fate={telling} />}
        {lostIn !== undefined && <Afterwards session={session} detail={detail} lostIn={lostIn} />}
      </dl>
    </li>
  )
}

export function EventCard({ session, event, away }: CardProps & { event: AuditEvent }): VNode {
  const { kind, text, reason, compaction, place, earlier } = event
  const anchor = eventAnchor(session, session.events.indexOf(event))
  return (
    <li class="card event" id={away ? undefined : anchor}>
      <p class="origin">
        <a href={`#${anchor}`}>{KIND_NAMES[kind]}</a> {kind === 'invented' || kind === 'loop' ? 'at' : 'after'}{' '}
        <a href={`#${summaryAnchor(session, compaction)}`}>compaction {compaction}</a>
        {away && <SessionLink session={session} />}
      </p>
      <blockquote>{text}</blockquote>
      <p class="origin">
        {reason} {earlier && place && `First: ${placeName(earlier)}. Again: ${placeName(place)}.`}
      </p>
    </li>
  )
}

/** By this a reader finds the place in the transcript. */
function SourceId({ id }: { id: string }): VNode {
  return <> · {excerptAround(id, 60)}</>
}

function SessionLink({ session }: { session: AuditedSession }): VNode {
  return (
    <>
      {' · '}
      <a href={`#${sessionAnchor(session)}`}>{excerptAround(session.id, 60)}</a>
    </>
  )
}

function Quote({ detail: { text, point } }: { detail: AuditedDetail }): VNode {
  const start = text.indexOf(point)
  if (start < 0 || text === point) return <blockquote>{text}</blockquote>
  return (
    <blockquote class="soft">
      {text.slice(0, start)}
      <b>{point}</b>
      {text.slice(start + point.length)}
    </blockquote>
  )
}

function fateName(
  { fate, compaction, compactionsSince, judged }: DetailFate,
  { lostIn, fates }: AuditedDetail,
): string {
  const look = FATE_LOOKS.find((one) => one.fate === fate)
  // The summary before may have dropped it already, if that one is unclear or cannot be read.
  const wasThere =
    compactionsSince === 1 || fates.some((one) => one.compaction === compaction - 1 && one.fate === 'kept')
  const isBlamed = compaction === lostIn && wasThere
  const name = isBlamed ? 'Dropped by' : `${look?.name} in`
  return `${look?.mark} ${name} summary ${compaction}${judged ? ' (judged)' : ''}`
}

function Nearest({ fate: { fate, passage, compaction } }: { fate: DetailFate }): VNode {
  return (
    <>
      <dt>{fate === 'kept' ? 'Kept as' : 'Nearest passage'}</dt>
      <dd>
        {passage ? (
          <q>{excerptAround(passage, LONGEST_PASSAGE[fate])}</q>
        ) : (
          `Nothing after compaction ${compaction} comes near.`
        )}
      </dd>
    </>
  )
}

function Afterwards({ session, detail, lostIn }: CardProps & { detail: AuditedDetail; lostIn: number }): VNode {
  const { saidAgain, fates, event: index = -1 } = detail
  const event = session.events[index]
  const regained = fates.find(({ compaction, fate }) => compaction > lostIn && fate === 'kept')
  return (
    <>
      <dt>Afterwards</dt>
      <dd>
        {event && <a href={`#${eventAnchor(session, index)}`}>{KIND_NAMES[event.kind]}. </a>}
        {saidAgain && `It came up again, from ${placeName(saidAgain.place)}: `}
        {saidAgain && <q>{excerptAround(saidAgain.passage, LONGEST_PASSAGE.lost)}</q>}
        {regained && ` Summary ${regained.compaction} has it again.`}
        {!event &&
          !saidAgain &&
          !regained &&
          `No message was found to say it again${lostIn < session.compactions.length ? ' before the next compaction' : ''}.`}
      </dd>
    </>
  )
}
