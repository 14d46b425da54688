import { isToolCall, renderArgs, type TurnToolCall } from '../../turns/turn.js'
import { type Cut, type History, type HistoryItem, isFromUser } from '../history.js'
import { commandOf, isEdit, pathOf } from '../tool-calls.js'
import type { FoundEvent } from './event.js'
import { summarySentences } from './summary-sentences.js'
import { hasFailed, isRoutine, lastingWordOf, mayUndo, saysAlreadyDone, subjectOf, workOf } from './work.js'

const ASKED_AGAIN = /\b(?:again|re-?(?:run|do|try|apply|deploy|send|create)|once more|one more time|repeat)\b/i
const PENDING = /\b(?:pending|to-?do|next|remain\w*|outstanding|not yet|still|yet to|needs? to|left to|not been)\b/i
/** So many words tell one kind of work from another: `gh pr create`. */
const WORDS_OF_A_KIND = 3

const REASONS = {
  saysSo: 'It had run before the compaction, and the second result says that it was already done.',
  pending: 'It had run before the compaction, and the summary gives it as still to do.',
  lasting: 'It had run before the compaction, and nothing since called for it again.',
}

/** Calls after a compaction that repeat one which had finished its work before it. */
export function findRedone({ timeline }: History, cut: Cut): FoundEvent[] {
  const finished = new Map<string, TurnToolCall>()
  for (const item of cut.past) if (isToolCall(item) && !hasFailed(item)) finished.set(workOf(item), item)
  const pending = summarySentences(cut.after.summary ?? '')
    .filter(({ text, heading }) => PENDING.test(`${heading} ${text}`))
    .map(({ text }) => text)

  return cut.following.filter(isToolCall).flatMap((call) => {
    if (isRoutine(call)) return []
    const earlier = finished.get(workOf(call)) ?? sameInOtherWords(call, finished)
    if (!earlier) return []
    // From here on the agent has seen it done.
    finished.delete(workOf(earlier))
    if (cut.after.items.includes(earlier)) return []
    const between = timeline.items.slice(earlier.position + 1, call.position)
    const evidence = evidenceOf(call, earlier, between, pending)
    if (!evidence) return []
    const text = commandOf(call) ?? `${call.tool}(${renderArgs(call.args)})`
    return { kind: 'redone', compaction: cut.number, text, reason: REASONS[evidence], item: call, earlier }
  })
}

function evidenceOf(
  call: TurnToolCall,
  earlier: TurnToolCall,
  between: readonly HistoryItem[],
  pending: readonly string[],
): keyof typeof REASONS | undefined {
  const request = between.findLast(isFromUser)?.content.toLowerCase() ?? ''
  if (ASKED_AGAIN.test(request) || request.includes(workOf(call).toLowerCase())) return undefined
  if (saysAlreadyDone(call) && !saysAlreadyDone(earlier)) return 'saysSo'
  if (between.some((item) => isToolCall(item) && givesReason(item, call))) return undefined
  const subject = subjectOf(call)
  if (!isEdit(call) && pending.some((text) => text.includes(subject ?? workOf(call)))) return 'pending'
  const lasting = lastingWordOf(call)
  // "Deploy it" asks for a second deployment, though it does not say "again".
  return lasting && !request.includes(lasting.toLowerCase()) ? 'lasting' : undefined
}

/** A second pull request has a new title. Only its result shows that it is the first once more. */
function sameInOtherWords(call: TurnToolCall, finished: ReadonlyMap<string, TurnToolCall>): TurnToolCall | undefined {
  if (!saysAlreadyDone(call) || !lastingWordOf(call)) return undefined
  const kindOf = (one: TurnToolCall): string =>
    commandOf(one) === undefined ? one.tool : workOf(one).split(' ', WORDS_OF_A_KIND).join(' ')
  const subject = subjectOf(call)
  const link = /https?:\/\/\S+\d/.exec(call.result ?? '')?.[0]
  return [...finished.values()].findLast(
    (one) =>
      lastingWordOf(one) &&
      ((link && kindOf(one) === kindOf(call) && one.result?.includes(link)) || (subject && subjectOf(one) === subject)),
  )
}

/** Whether the other call may have undone the work, or changed what this one works on. */
function givesReason(other: TurnToolCall, call: TurnToolCall): boolean {
  if (mayUndo(other)) return true
  if (isEdit(call)) return !isRoutine(other) && other.callText.includes(pathOf(call)?.split('/').at(-1) ?? '')
  // Work that names its subject, as one migration does, is not changed by edits elsewhere.
  return isEdit(other) && other.callText.includes(subjectOf(call) ?? '')
}
