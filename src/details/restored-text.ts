import { CHARS } from '../settings/command-settings.js'
import type { PlacedCompaction } from '../turns/place-compactions.js'
import type { Turn } from '../turns/turn.js'
import { chooseQuotes, type Quote } from './choose-quotes.js'
import { type Detail, type DetailKind, isUsers } from './detail.js'
import { detailsAt } from './details-at.js'

/** How many of the best details are worth offering: several times as many as can fit. */
export const DETAILS_OFFERED = 300

// Worded as a record, since an agent may take a hook's orders for an injection.
const OPENING = 'Quoted from earlier in this session. Each list runs from old to new, and the work may have moved on.'
const HEADINGS: Record<DetailKind, string> = {
  instruction: 'Standing instructions',
  'open-task': 'Open tasks',
  rejected: 'Rejected or failed approaches',
  decision: 'Decisions, and requests already dealt with',
  done: 'Finished work',
  fact: 'Findings and remarks',
}

/**
 * What an agent should be told again after a compaction, or nothing. `details` come best first, and the items before
 * position `compactedBefore` have been through an earlier compaction.
 */
export function restoredText(
  details: readonly Detail[],
  compactedBefore: number,
  chars: number = CHARS.default,
): string {
  const quotes = chooseQuotes(details, {
    chars: chars - OPENING.length,
    perQuote: bullet(false).length,
    perKind: (kind) => heading(kind).length,
    compactedBefore,
  })
  if (quotes.length === 0) return ''
  quotes.sort((a, b) => a.detail.item.position - b.detail.item.position || placeInItem(a) - placeInItem(b))
  return OPENING + (Object.keys(HEADINGS) as DetailKind[]).map((kind) => section(kind, quotes)).join('')
}

function section(kind: DetailKind, quotes: readonly Quote[]): string {
  const lines = quotes.flatMap(({ detail, text }) => (detail.kind === kind ? bullet(isUsers(detail)) + text : []))
  return lines.length > 0 ? heading(kind) + lines.join('') : ''
}

function heading(kind: DetailKind): string {
  return `\n\n${HEADINGS[kind]}:`
}

/** Each line names its speaker, so that the agent's words never pass for the user's. */
function bullet(isUser: boolean): string {
  return isUser ? '\n- User: ' : '\n- Agent: '
}

/** Markup may hide a point from this search, and those then come first. */
function placeInItem({ detail: { item, point } }: Quote): number {
  return item.text.indexOf(point.slice(0, 24))
}

/** What the hook would have put back after each of a session's compactions. */
export function restoredAt(turns: readonly Turn[], compactions: readonly PlacedCompaction[]): string[] {
  const positions = compactions.map(({ next }) => next)
  return detailsAt(turns, positions, DETAILS_OFFERED).map((details, index) =>
    restoredText(details, positions[index - 1] ?? 0),
  )
}
