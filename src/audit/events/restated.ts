import { findDetails } from '../../details/details-at.js'
import type { FindFate } from '../../details/fate/fate-finder.js'
import type { Trail } from '../follow-details.js'
import { type Cut, type History, isFromUser } from '../history.js'
import type { FoundEvent } from './event.js'

const COMPLAINT = /\b(?:I (?:already |just )?(?:told you|said|asked)|as I (?:said|mentioned)|you forgot|remember,)/i

/**
 * Instructions from before a compaction that the user gave again after it. Where the agent still had the instruction,
 * the compaction is not to blame, so it counts only if the user complains.
 */
export function findRestated({ timeline }: History, cut: Cut, trails: readonly Trail[], find: FindFate): FoundEvent[] {
  const messages = cut.following.filter(isFromUser)
  return trails.flatMap(({ detail, claim, fates }) => {
    const fate = fates.find(({ compaction }) => compaction === cut.number)?.fate
    if (detail.kind !== 'instruction' || fate === undefined) return []
    for (const message of messages) {
      if (fate === 'kept' && !COMPLAINT.test(message.content)) continue
      if (find(claim, [message.content]).fate !== 'kept') continue
      // The same words may also stand in a question or in pasted output.
      const again = findDetails(timeline.turns.slice(message.turn, message.turn + 1)).find(
        ({ kind, item, text }) => kind === 'instruction' && item === message && find(claim, [text]).fate === 'kept',
      )
      if (!again && !COMPLAINT.test(message.content)) continue
      return {
        kind: 'restated',
        compaction: cut.number,
        text: again?.text ?? message.content,
        reason: `The user had said so before the compaction${fate === 'kept' ? ', and the agent still had it' : ''}.`,
        item: message,
        earlier: detail.item,
        detail,
      }
    }
    return []
  })
}
