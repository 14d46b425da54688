/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Audit } from '../../../audit/audit-result.js'
import { type LossShare, lossShares } from '../../../audit/loss-shares.js'
import { worstLosses } from '../../../audit/worst-losses.js'
import { count, plural } from '../../../text/figures.js'
import { page } from '../../html/page.js'
import { Notes, Section, Table, WithInterval } from '../../html/parts.js'
import {
  advice,
  auditNotes,
  headline,
  percent,
  rereadSentence,
  SHARES_NOTE,
  shareRows,
  WORST_SHOWN,
} from '../wording.js'
import { AUDIT_STYLES } from './audit-styles.js'
import { DetailCard, EventCard } from './detail-card.js'
import { SessionSection } from './session-section.js'
import { whatFits } from './what-fits.js'

export const PAGE_TITLE = 'bothways audit'
const MOST_EVENTS = 30

/** The audit as one page that opens from disk. It has no script: every view is a fold or a link. */
export function auditHtml(audit: Audit): Promise<string> {
  const shares = lossShares(audit.sessions)
  const { byKind, bySince } = shareRows(shares)
  const worst = worstLosses(audit.sessions, WORST_SHOWN)
  const events = audit.sessions.flatMap((session) => session.events.map((event) => ({ session, event })))
  const { sessions, listed, leftOut } = whatFits(audit.sessions, new Set(worst.map(({ session }) => session)))

  const sections = [
    worst.length > 0 && {
      title: 'The worst losses',
      caption: 'The gravest and surest, with instructions and open tasks first. Each mark opens its summary.',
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
      caption: SHARES_NOTE,
      body: (
        <div class="pair">
          <Shares title="Kind" rows={byKind} />
          <Shares title="Age" rows={bySince} />
        </div>
      ),
    },
    sessions.length > 0 && {
      title: 'What it cost',
      caption: rereadSentence(audit) ?? '',
      body: (
        <>
          {events.length === 0 && <p>No invention, redone work, restated instruction or loop was found.</p>}
          <ul class="cards">
            {events
              .filter(({ session }) => sessions.includes(session))
              .slice(0, MOST_EVENTS)
              .map((props) => (
                <EventCard {...props} away />
              ))}
          </ul>
          {events.length > MOST_EVENTS && <p>findings.csv has all {count(events.length)} events.</p>}
          <Notes title="What to do next" notes={advice(audit, shares)} />
        </>
      ),
    },
    sessions.length > 0 && {
      title: 'Sessions',
      caption: `Those that lost most come first. A timeline has a numbered line at each compaction, and a mark where each detail was said. ${leftOut}`,
      body: sessions.map((session) => <SessionSection session={session} listed={listed} />),
    },
  ].flatMap((section) => section || [])

  const content = (
    <>
      <header>
        <p class="soft">
          <strong>bothways</strong> · audit of real compactions
        </p>
        <h1>{headline(audit, shares)}</h1>
        {shares.all && <p class="soft">{method(audit)}</p>}
        <nav>
          {sections.map(({ title }) => (
            <a href={`#${anchorOf(title)}`}>{title}</a>
          ))}
        </nav>
        <Notes title="What to know" notes={auditNotes(audit)} />
      </header>
      {sections.map(({ title, caption, body }) => (
        <Section id={anchorOf(title)} title={title} caption={caption}>
          {body}
        </Section>
      ))}
    </>
  )
  return page(PAGE_TITLE, content, { styles: AUDIT_STYLES })
}

function anchorOf(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-')
}

function method({ detailLimit }: Audit): string {
  return `Rules pick up to ${plural(detailLimit, 'detail')} from before each compaction, and look for each, in any wording, in what the agent had right after it. They can be wrong, so each finding shows its source.`
}

function Shares({ title, rows }: { title: string; rows: readonly [string, LossShare][] }): VNode {
  return (
    <Table
      head={[title, 'Details', 'Unclear', 'Lost', 'Share lost']}
      rows={rows.map(([name, { details, unclear, lost, share }]) => ({
        head: name,
        cells: (
          <>
            {[details, unclear, lost].map((value) => (
              <td>{count(value)}</td>
            ))}
            <td>
              <WithInterval measure={share} format={percent} />
            </td>
          </>
        ),
      }))}
    />
  )
}
