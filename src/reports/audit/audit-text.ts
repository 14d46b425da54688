import type { Audit, AuditedDetail } from '../../audit/audit-result.js'
import { lossShares } from '../../audit/loss-shares.js'
import { type Loss, type SessionEvent, worstEvents, worstLosses } from '../../audit/worst-losses.js'
import { sum } from '../../support/collections.js'
import { count, plural, withInterval } from '../../text/figures.js'
import { excerptAround, oneLine } from '../../text/plain-text.js'
import type { DocumentBlock } from '../render/document.js'
import { toText } from '../render/text.js'
import {
  advice,
  auditNotes,
  cure,
  headline,
  KIND_NAMES,
  otherLosses,
  percent,
  placeName,
  rereadSentence,
  shareRows,
  sharesNote,
  WORST_SHOWN,
} from './wording.js'

const EVENTS_SHOWN = 3
const LONGEST_QUOTE = 240
const SHORTEST_LEAD = 40
const HALF_A_WORD = / \S{0,20}…$/

/** The audit on one screen. `next` are the lines that name the reader's own files and commands. */
export function auditText(audit: Audit, next: readonly string[] = []): string {
  const shares = lossShares(audit.sessions)
  const { byKind, bySince } = shareRows(shares)
  const worst = worstLosses(audit.sessions, WORST_SHOWN)
  const steps = [...advice(audit, shares), ...next, ...cure(audit, shares)]
  return toText([
    headline(audit, shares),
    {
      head: ['', 'Details', 'Unclear', 'Lost', 'Share lost'],
      rows: [...byKind, ...bySince].map(([name, { details, unclear, lost, share }]) => [
        name,
        ...[details, unclear, lost].map(count),
        withInterval(share, percent),
      ]),
      footnote: sharesNote(shares),
    },
    worst.length > 0 && { lead: 'The worst losses:', indented: [...worst.map(lossLines), otherLosses(audit, worst)] },
    costs(audit),
    { notes: auditNotes(audit) },
    steps.length > 0 && { lead: 'Next:', indented: steps },
  ])
}

function lossLines({ session, detail, fate }: Loss, index: number): DocumentBlock {
  const said = `${shortLine(session.id, 60)}, compaction ${fate.compaction}; from ${placeName(detail.said)}`
  return {
    lines: [`${String(index + 1).padStart(2)}. ${KIND_NAMES[detail.kind]}: "${quoteOf(detail)}"`, `    ${said}`],
  }
}

/** Where the whole is too long, what leads in to the point is cut short first. */
function quoteOf({ text, point }: AuditedDetail): string {
  // The mark that says who answered stays with the answer.
  const lead = text.slice(0, Math.max(0, text.indexOf(point))).replace(/\(\w+: $/, '')
  const start = lead.length
  const room = Math.max(SHORTEST_LEAD, LONGEST_QUOTE - (text.length - start))
  return lead.length <= room ? shortLine(text) : shortLine(`${shortLine(lead, room - 2)} ${text.slice(start)}`)
}

function costs(audit: Audit): DocumentBlock | false {
  const more = sum(audit.sessions.map(({ events }) => events.length)) - EVENTS_SHOWN
  const lines = [
    ...worstEvents(audit.sessions, EVENTS_SHOWN).map(eventLines),
    more > 0 && `The report has ${plural(more, 'more event')}.`,
    rereadSentence(audit),
  ]
  return lines.some(Boolean) && { lead: 'What it cost:', indented: lines }
}

function eventLines({ session, event: { kind, text, reason, compaction } }: SessionEvent): DocumentBlock {
  const words = kind === 'loop' ? text : `"${shortLine(text)}"`
  return {
    lines: [
      `${KIND_NAMES[kind]}: ${words}`,
      `    ${shortLine(session.id, 60)}, compaction ${compaction}. ${shortLine(reason)}`,
    ],
  }
}

/** Recorded text must not pass for a line of the report. */
function shortLine(text: string, length = LONGEST_QUOTE): string {
  const line = oneLine(text)
  return line.length <= length ? line : excerptAround(line, length).replace(HALF_A_WORD, '…')
}
