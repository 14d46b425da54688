import { CHARS } from '../settings/settings.js'
import { groupBy } from '../support/collections.js'
import type { PlacedCompaction } from '../turns/place-compactions.js'
import type { Turn } from '../turns/turn.js'
import { chooseQuotes } from './choose-quotes.js'
import { type Detail, isUsers } from './detail.js'
import { detailsAt } from './details-at.js'

/** How many of the best details are worth offering: several times as many as can fit. The user's all are. */
const DETAILS_OFFERED = 300

// Worded as a record, since an agent may take a hook's orders for an injection.
const OPENING = 'Quoted from earlier in this session. Each list runs from old to new, and the work may have moved on.'
// No rule is called standing: the user may have withdrawn it in words that only the agent can understand.
const HEADINGS = {
  user: '\n\nThe user said (later lines overrule earlier ones, and most requests are done):',
  tasks: "\n\nOpen on the agent's list of tasks:",
  agent: '\n\nThe agent found and did:',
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
  const offered = details.filter((detail, rank) => rank < DETAILS_OFFERED || isUsers(detail))
  const quotes = chooseQuotes(offered, {
    chars: chars - OPENING.length,
    bulletOf,
    headingOf,
    compactedBefore,
  })
  if (quotes.length === 0) return ''
  const lists = groupBy(quotes, ({ detail }) => headingOf(detail))
  const sections = Object.values(HEADINGS).map((heading) => {
    const lines = lists.get(heading)?.map(({ detail, text }) => bulletOf(detail) + text)
    return lines ? heading + lines.join('') : ''
  })
  return OPENING + sections.join('')
}

function headingOf(detail: Detail): string {
  if (isUsers(detail)) return HEADINGS.user
  return detail.kind === 'open-task' ? HEADINGS.tasks : HEADINGS.agent
}

/** Each line names its speaker, so that the agent's words never pass for the user's. */
function bulletOf(detail: Detail): string {
  if (!isUsers(detail)) return '\n- Agent: '
  return detail.kind === 'open-task' ? '\n- User (still open): ' : '\n- User: '
}

/** What the hook would have put back after each of a session's compactions. */
export function restoredAt(turns: readonly Turn[], compactions: readonly PlacedCompaction[]): string[] {
  const positions = compactions.map(({ next }) => next)
  return detailsAt(turns, positions, Infinity).map((details, index) => restoredText(details, positions[index - 1] ?? 0))
}
