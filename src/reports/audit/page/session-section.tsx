/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { AuditedCompaction, AuditedSession } from '../../../audit/audit-result.js'
import { sum } from '../../../support/collections.js'
import { count, plural, tokens } from '../../../text/figures.js'
import { excerptAround } from '../../../text/plain-text.js'
import { timeName } from '../wording.js'
import { sessionAnchor, summaryAnchor } from './anchors.js'
import { DetailCard, EventCard } from './detail-card.js'
import type { Extent } from './extents.js'
import { SessionTimeline } from './session-timeline.js'
import { FATE_LOOKS, standingOf } from './standing.js'

export function SessionSection({ session, extent }: { session: AuditedSession; extent: Extent }): VNode {
  const { listed, longestSummary } = extent
  const { id, file, opening, compactions, details, events } = session
  return (
    <article id={sessionAnchor(session)}>
      <h3>
        <a href={`#${sessionAnchor(session)}`}>{excerptAround(id, 120)}</a>
      </h3>
      {opening && (
        <p>
          <q>{opening}</q>
        </p>
      )}
      <p class="origin">{file}</p>
      <SessionTimeline session={session} listed={listed} />
      {compactions.map((compaction) => (
        <CompactionSummary session={session} compaction={compaction} longest={longestSummary} />
      ))}
      {FATE_LOOKS.map(({ fate, name, mark }) => {
        const own = details.filter((detail) => standingOf(detail) === fate)
        if (own.length === 0 || !listed.includes(fate)) return null
        return (
          <details>
            <summary>
              <span class={`fate ${fate}`}>{`${mark} ${name}`}</span> {plural(own.length, 'detail')}
            </summary>
            <ul class="cards">
              {own.map((detail) => (
                <DetailCard session={session} detail={detail} />
              ))}
            </ul>
          </details>
        )
      })}
      <ul class="cards">
        {events.map((event) => (
          <EventCard session={session} event={event} />
        ))}
      </ul>
    </article>
  )
}

interface SummaryProps {
  session: AuditedSession
  compaction: AuditedCompaction
  longest?: number
}

function CompactionSummary({ session, compaction, longest = Number.POSITIVE_INFINITY }: SummaryProps): VNode {
  const { number, after, summary, fates, tokensBefore, tokensAfter, unseenTokens, rereadBefore, rereadAfter } =
    compaction
  const outcome = fates ? `${count(fates.lost)} of ${count(sum(Object.values(fates)))} lost` : 'no readable summary'
  return (
    <details>
      <summary>
        <b>Compaction {number}</b> after {timeName(after)} · {tokens(tokensBefore)} → {tokens(tokensAfter)} tokens ·{' '}
        {outcome}
      </summary>
      {/* A browser opens the fold for a link to what is inside it. */}
      <div id={summaryAnchor(session, number)}>
        <p class="origin">
          Summary {number} of {excerptAround(session.id, 60)}. Files read again: {plural(rereadAfter.tokens, 'token')}{' '}
          in the {plural(rereadAfter.turns, 'turn')} after it, and {count(rereadBefore.tokens)} in the{' '}
          {rereadBefore.turns} before.
          {!!unseenTokens && ` About ${tokens(unseenTokens)} tokens were put back that the transcript does not show.`}
          {compaction.historyMissing && ' The summary tells of work that the transcript does not hold.'}
        </p>
        {summary === undefined ? (
          <p>Its summary is encrypted, or was not recorded.</p>
        ) : (
          <pre>{excerptAround(summary, longest)}</pre>
        )}
      </div>
    </details>
  )
}
