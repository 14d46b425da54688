/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, VNode } from 'preact'
import type { Audit, AuditedSession } from '../../../audit/audit-result.js'
import { type LossShare, type LossShares, lossShares } from '../../../audit/loss-shares.js'
import { type Loss, lossesOf, worstEvents, worstLosses } from '../../../audit/worst-losses.js'
import { sum } from '../../../support/collections.js'
import { count, plural } from '../../../text/figures.js'
import { estimate } from '../../render/document.js'
import { drawDocument, MOST_BYTES, page } from '../../render/html.js'
import { STYLES } from '../../render/styles.js'
import {
  advice,
  auditNotes,
  cure,
  headline,
  otherLosses,
  percent,
  rereadSentence,
  shareRows,
  sharesNote,
  WORST_SHOWN,
} from '../wording.js'
import { AUDIT_STYLES } from './audit-styles.js'
import { DetailCard, EventCard } from './detail-card.js'
import { type Extent, extents } from './extents.js'
import { SessionSection } from './session-section.js'
import { FATE_LOOKS } from './standing.js'

export const PAGE_TITLE = 'bothways audit'
const MOST_EVENTS = 30

/** The audit as one page that opens from disk. It has no script: every view is a fold or a link. */
export async function auditHtml(audit: Audit): Promise<string> {
  const shares = lossShares(audit.sessions)
  const worst = worstLosses(audit.sessions, WORST_SHOWN)
  let html = ''
  for (const extent of extents(
    audit.sessions,
    worst.map(({ session }) => session),
  )) {
    html = await page(PAGE_TITLE, <AuditPage {...{ audit, shares, worst, extent }} />, STYLES + AUDIT_STYLES)
    if (Buffer.byteLength(html) <= MOST_BYTES) break
  }
  return html
}

interface PageProps {
  audit: Audit
  shares: LossShares
  worst: readonly Loss[]
  extent: Extent
}

function AuditPage(props: PageProps): VNode {
  const { audit, shares } = props
  const sections = sectionsOf(props)
  return (
    <>
      <header>
        <p class="soft">
          <strong>bothways</strong> · audit of real compactions
        </p>
        <h1>{headline(audit, shares)}</h1>
        {shares.all && <Tally audit={audit} all={shares.all} />}
        {shares.all && <p class="soft">{method(audit)}</p>}
        <nav>
          {sections.map(({ title }) => (
            <a href={`#${anchorOf(title)}`}>{title}</a>
          ))}
        </nav>
        {drawDocument([{ title: 'What to know', notes: auditNotes(audit) }])}
      </header>
      {sections.map(({ title, caption = '', body }) => (
        <section id={anchorOf(title)}>
          <h2>
            <a href={`#${anchorOf(title)}`}>{title}</a>
          </h2>
          <p class="caption">{caption}</p>
          {body}
        </section>
      ))}
    </>
  )
}

function sectionsOf({
  audit,
  shares,
  worst,
  extent,
}: PageProps): { title: string; caption?: string; body: ComponentChildren }[] {
  const { byKind, bySince } = shareRows(shares)
  const steps = [...advice(audit, shares), ...cure(audit, shares)]
  const { sessions, leftOut = '' } = extent
  return [
    worst.length > 0 && {
      title: 'The worst losses',
      caption: `The gravest and surest. Where only part of a quote was looked for, that part is bold. Each mark opens its summary. ${otherLosses(audit, worst) ?? ''}`,
      body: (
        <ol class="cards">
          {worst.map(({ session, detail }) => (
            <DetailCard session={session} detail={detail} away />
          ))}
        </ol>
      ),
    },
    shares.all && {
      title: 'How much was lost',
      caption: sharesNote(shares),
      body: (
        <div class="beside">
          <Shares title="Kind" rows={byKind} />
          <Shares title="Age" rows={bySince} />
        </div>
      ),
    },
    sessions.length > 0 && {
      title: 'What it cost',
      caption: rereadSentence(audit),
      body: <Events all={audit.sessions} shown={sessions} />,
    },
    steps.length > 0 && {
      title: 'What to do next',
      body: drawDocument([{ list: steps }]),
    },
    sessions.length > 0 && {
      title: 'Sessions',
      caption: `The worst come first. A timeline has a numbered line at each compaction, and a mark where each detail was said. ${leftOut}`,
      body: sessions.map((session) => <SessionSection session={session} extent={extent} />),
    },
  ].flatMap((section) => section || [])
}

/** The headline's losses beside the other fates, which also serves as the key to the marks. */
function Tally({ audit, all: { details, lost, unclear } }: { audit: Audit; all: LossShare }): VNode {
  const counts = { lost, unclear, kept: details - lost - unclear }
  const different = audit.sessions.flatMap(lossesOf).length
  return (
    <p class="trail tally">
      {FATE_LOOKS.map(({ fate, mark }) => (
        <span class={`fate ${fate}`}>{`${mark} ${count(counts[fate])} ${fate}`}</span>
      ))}
      {different !== lost && (
        <span class="origin">{`A detail counts at each compaction that it went through. Counted once, ${count(different)} ${different === 1 ? 'was' : 'were'} lost.`}</span>
      )}
    </p>
  )
}

function Events({ all, shown }: Record<'all' | 'shown', readonly AuditedSession[]>): VNode {
  const total = sum(all.map(({ events }) => events.length))
  if (total === 0) return <p>No invention, redone work, restated instruction or loop was found.</p>
  const cards = worstEvents(shown, MOST_EVENTS)
  return (
    <>
      <ul class="cards">
        {cards.map((props) => (
          <EventCard {...props} away />
        ))}
      </ul>
      {total > cards.length && <p>findings.csv has all {count(total)} events.</p>}
    </>
  )
}

function anchorOf(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-')
}

function method({ detailLimit }: Audit): string {
  return `Rules pick up to ${plural(detailLimit, 'detail')} from before each compaction, and look for each, in any wording, in what the agent had right after it. They can be wrong, so each finding shows its source.`
}

function Shares({ title, rows }: { title: string; rows: readonly [string, LossShare][] }): VNode {
  const cells = rows.map(([name, { details, unclear, lost, share }]) => [
    name,
    ...[details, unclear, lost].map(count),
    estimate(share, percent),
  ])
  return <div>{drawDocument([{ head: [title, 'Details', 'Unclear', 'Lost', 'Share lost'], rows: cells }])}</div>
}
