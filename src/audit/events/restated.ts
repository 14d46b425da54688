import { findDetails } from '../../details/details-at.js'
import type { StatementClaim } from '../../details/fate/fate.js'
import type { FindFate } from '../../details/fate/fate-finder.js'
import { soundsNegative } from '../../details/fate/negation.js'
import { memoize } from '../../support/collections.js'
import { contentWords } from '../../text/words.js'
import type { TurnMessage } from '../../turns/turn.js'
import type { Trail } from '../follow-details.js'
import { type Cut, type History, isFromUser } from '../history.js'
import type { FoundEvent } from './event.js'

const COMPLAINT =
  /\b(?:I(?:'ve| have)? (?:already |just )?(?:told you|said|asked)|as I mentioned|you forgot|for the \w+ time[,:]|how many times (?:do|must|have) I[^:,.?]*|(?:remember|reminder)[,:])|^(?:once )?again[,:]/i
/** A rule that is told in fewer words comes in a short message. */
const LONGEST_REMINDER = 300
const FEWEST_WORDS = 2

/**
 * Instructions from before a compaction that the user gave again after it. Where the agent still had the instruction,
 * the compaction is not to blame, so it counts only if the user complains.
 */
export function findRestated({ timeline }: History, cut: Cut, trails: readonly Trail[], find: FindFate): FoundEvent[] {
  const messages = cut.following.filter(isFromUser)
  const instructionsIn = memoize((message: TurnMessage) =>
    findDetails(timeline.turns.slice(message.turn, message.turn + 1))
      .filter(({ kind, item }) => kind === 'instruction' && item === message)
      .map(({ text }) => text),
  )
  const remindersIn = memoize((message: TurnMessage): StatementClaim[] => {
    if (message.content.length > LONGEST_REMINDER) return []
    const afterComplaint = message.content.split(COMPLAINT)[1]?.replace(/^\W+/, '')
    return (afterComplaint ? [afterComplaint] : instructionsIn(message))
      .filter((text) => contentWords(text).length >= FEWEST_WORDS)
      .map((statement) => ({ statement }))
  })

  return trails.flatMap(({ detail, claim, fates }) => {
    const fate = fates.find(({ compaction }) => compaction === cut.number)?.fate
    if (detail.kind !== 'instruction' || fate === undefined) return []
    const saysRule = (text: string): boolean => find(claim, [text]).fate === 'kept'
    const shortensRule = (reminder: StatementClaim): boolean =>
      find(reminder, [detail.point], { fateOnly: true }).fate === 'kept' &&
      soundsNegative(reminder.statement) === soundsNegative(detail.point)

    for (const message of messages) {
      const complains = COMPLAINT.test(message.content)
      if (fate === 'kept' && !complains) continue
      // The same words may also stand in a question or in pasted output.
      const inFull =
        saysRule(message.content) && (instructionsIn(message).find(saysRule) ?? (complains && message.content))
      const text = inFull || (remindersIn(message).some(shortensRule) && message.content)
      if (!text) continue
      return {
        kind: 'restated',
        compaction: cut.number,
        text,
        reason: `The user had said so before the compaction${fate === 'kept' ? ', and the agent still had it' : ''}.`,
        item: message,
        earlier: detail.item,
        detail,
      }
    }
    return []
  })
}
