import {
  type Audit,
  type AuditedCompaction,
  type Judging,
  ownCompactions,
  type Place,
} from '../../audit/audit-result.js'
import type { EventKind } from '../../audit/events/event.js'
import { type LossShare, type LossShares, MOST_SINCE, meanRereads } from '../../audit/loss-shares.js'
import { REREAD_TURNS } from '../../audit/rereads.js'
import { type Loss, lossesOf } from '../../audit/worst-losses.js'
import type { DetailKind } from '../../details/detail.js'
import { describeSkipped } from '../../sessions/read/damage.js'
import { describeSharedHistory } from '../../sessions/shared-history.js'
import { groupBy, mean, sum } from '../../support/collections.js'
import { count, dollars, plural, tokens, UNKNOWN } from '../../text/figures.js'
import { renderDay } from '../../turns/turn.js'

export const WORST_SHOWN = 10

export const KIND_NAMES: Record<DetailKind | EventKind, string> = {
  instruction: 'Instruction',
  'open-task': 'Open task',
  decision: 'Decision',
  rejected: 'Rejected approach',
  done: 'Finished work',
  fact: 'Finding',
  invented: 'Invented by the summary',
  redone: 'Work done again',
  restated: 'Instruction given again',
  loop: 'Loop of compactions',
}

export function sharesNote({ all }: LossShares): string {
  const intervals = all?.share.low === undefined ? 'One session gives no interval.' : '95% intervals are over sessions.'
  return `A detail counts at each compaction it went through. ${intervals}`
}

export function percent(share: number | undefined): string {
  if (share === undefined) return UNKNOWN
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`
}

export function compactionsOf({ sessions }: Audit): AuditedCompaction[] {
  return sessions.flatMap(ownCompactions)
}

const EVENT_NOUNS: Record<EventKind, [one: string, many: string]> = {
  invented: ['invention', 'inventions'],
  redone: ['step done again', 'steps done again'],
  restated: ['instruction given again', 'instructions given again'],
  loop: ['loop', 'loops'],
}

export function headline(audit: Audit, shares: LossShares): string {
  const byKind = groupBy(
    audit.sessions.flatMap(({ events }) => events),
    ({ kind }) => kind,
  )
  const events = [...byKind].map(([kind, { length }]) => plural(length, ...EVENT_NOUNS[kind]))
  return lossSentence(audit, shares) + (events.length > 0 ? ` Also found: ${events.join(', ')}.` : '')
}

function lossSentence(audit: Audit, { all }: LossShares): string {
  const compactions = compactionsOf(audit)
  const read = plural(audit.sessionsRead, 'session')
  if (compactions.length === 0) return `No compaction in ${read}, so nothing was lost to one.`
  const where = audit.sessions.length === audit.sessionsRead ? read : `${count(audit.sessions.length)} of ${read}`
  const found = `${plural(compactions.length, 'compaction')} in ${where}`
  if (compactions.every(({ summary }) => summary === undefined)) return `${found}, with no summary that can be read.`
  if (!all) return `${found}, with no instruction, decision or other detail to look for.`
  const lost = all.lost === 0 ? 'none' : count(all.lost)
  return `${found} lost ${lost} of ${plural(all.details, 'detail')}.`
}

/** The rows of the table of shares, in two groups, with instructions and open tasks first. */
export function shareRows({ all, byKind, bySince }: LossShares): Record<'byKind' | 'bySince', [string, LossShare][]> {
  const order = Object.keys(KIND_NAMES)
  const kinds = byKind.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
  const sinceName = (since: number): string =>
    since === MOST_SINCE ? `After ${since} or more` : `After ${plural(since, 'compaction')}`
  return {
    byKind: [
      ...kinds.map((row): [string, LossShare] => [KIND_NAMES[row.kind], row]),
      ...(all ? [['All', all] satisfies [string, LossShare]] : []),
    ],
    bySince: bySince.map((row) => [sinceName(row.since), row]),
  }
}

const SPEAKERS: Record<Place['by'], string> = {
  user: 'the user',
  assistant: 'the agent',
  system: 'the harness',
  tool: 'a tool call',
}

/** "the user, turn 12, Mon 4 May 2026 09:00". The time is as the transcript has it. */
export function placeName({ by, ...place }: Place): string {
  return `${SPEAKERS[by]}, ${timeName(place)}`
}

export function timeName({ turn, at }: Pick<Place, 'turn' | 'at'>): string {
  const time = at && `${renderDay(at)} ${at.slice(11, 16)}${at.endsWith('Z') ? ' UTC' : ''}`.trimEnd()
  return time ? `turn ${count(turn)}, ${time}` : `turn ${count(turn)}`
}

/** What the list of the worst losses leaves out. */
export function otherLosses({ sessions }: Audit, worst: readonly Loss[]): string | undefined {
  const others = sessions.flatMap(lossesOf).length - worst.length
  if (others === 0) return undefined
  const rest = `${plural(others, 'other detail')} ${others === 1 ? 'was' : 'were'} lost`
  return worst.length < WORST_SHOWN
    ? `${rest}, but ${others === 1 ? 'is' : 'are'} minor, doubtful or much like these.`
    : `${rest}.`
}

export function rereadSentence({ sessions }: Audit): string | undefined {
  const rereads = meanRereads(sessions)
  if (!rereads || rereads.before + rereads.after === 0) return undefined
  return (
    `Reading files again took ${tokens(rereads.after)} tokens in the ${REREAD_TURNS} turns after a compaction, ` +
    `and ${tokens(rereads.before)} in the ${REREAD_TURNS} before (mean of ${count(rereads.compactions)}).`
  )
}

/** What the audit could not see. */
export function auditNotes(audit: Audit): string[] {
  const compactions = compactionsOf(audit)
  const unreadable = compactions.filter(({ summary }) => summary === undefined).length
  const unseen = compactions.flatMap(({ unseenTokens }) => unseenTokens ?? [])
  const incomplete = compactions.filter(({ historyMissing }) => historyMissing).length
  const { judging } = audit
  const groups = [...groupBy(audit.sessions, ({ id, cluster }) => cluster ?? id).values()].filter((own) => own[1])
  return [
    audit.skipped && describeSkipped(audit.skipped),
    audit.copies && `Left out ${plural(audit.copies, 'copy', 'copies')} of compactions, in resumed or forked sessions.`,
    groups.length > 0 && describeSharedHistory(groups),
    unreadable > 0 &&
      `The summary of ${plural(unreadable, 'compaction')} is encrypted or was not recorded, so what it lost is unknown.`,
    unseen.length > 0 &&
      `After ${plural(unseen.length, 'compaction')} the agent got back about ${tokens(mean(unseen))} tokens that the ` +
        'transcript does not show, probably files. A detail called lost may stand in those.',
    incomplete > 0 &&
      `Part of the history before ${plural(incomplete, 'compaction')} seems to be missing from the transcript, ` +
        'and was not checked.',
    judging && judgingNote(judging),
  ].filter((note) => typeof note === 'string')
}

function judgingNote({ judges, asked, settled, failed, failure, usd }: Judging): string {
  const cost = usd ? `, for ${dollars(usd)}` : ''
  const fault = failed > 0 ? ` ${plural(failed, 'call')} gave no reply: ${failure}` : ''
  return `${judges.join(' and ')} settled ${count(settled)} of ${plural(asked, 'unclear detail')}${cost}.${fault}`
}

/** What the hook would have done for these very losses. */
export function cure(audit: Audit, { all }: LossShares): string[] {
  if (!all?.lost) return []
  const restored = compactionsOf(audit).flatMap((compaction) => compaction.restored ?? [])
  const [losses, size] = [sum(restored.map((one) => one.losses)), mean(restored.map((one) => one.tokens))]
  return [
    `The hook "bothways restore --hook" would have put back ${count(losses)} of the ${count(all.lost)} lost, ` +
      `for ${tokens(size)} tokens a compaction (docs/reference/restore.md).`,
  ]
}

/** What to do about the losses, where there is something to do. */
export function advice({ judging }: Audit, { all, byKind, bySince }: LossShares): string[] {
  const lostOf = (kind: DetailKind): number => byKind.find((row) => row.kind === kind)?.lost ?? 0
  const [once, ...later] = bySince
  return [
    lostOf('instruction') > 0 && 'Put standing instructions in CLAUDE.md or AGENTS.md, which outlast a compaction.',
    later.some(({ share }) => share.mean > (once?.share.mean ?? 1)) &&
      'Later compactions lost more: write down where you are and start afresh before a second one.',
    !judging &&
      all &&
      all.unclear > 0 &&
      `Add --judge anthropic:MODEL to have a model settle ${plural(all.unclear, 'unclear detail')}.`,
  ].filter((line) => typeof line === 'string')
}
