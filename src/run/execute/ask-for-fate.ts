import type { Claim } from '../../details/fate/fate.js'
import { CallFailed } from '../../models/model.js'
import { fateRequest, readFate } from '../../scoring/reply/settle-fate.js'
import type { FateVerdict } from '../../store/records.js'
import { allFinished, type SessionContext } from './contexts.js'

/** Each judge's verdict on a fate that the rule left unclear. It rejects where asking again could do better. */
export function askForFate(
  context: SessionContext,
  claim: Claim,
  blocks: readonly string[],
  repeat: number,
): Promise<FateVerdict[]> {
  return context.limitPrompts(async () => {
    const request = fateRequest(claim, blocks, context.countTokens, repeat)
    const ask = async (judge: string): Promise<FateVerdict> => {
      try {
        const { text, charge } = await context.ask(judge, 'judge')(request)
        return { judge, fate: readFate(text), charge }
      } catch (error) {
        // A cache from before judges settled fates has none of these replies, and still has to give its run again.
        if (error instanceof CallFailed && ['refusal', 'overflow', 'cache-miss'].includes(error.fault)) return { judge }
        throw error
      }
    }
    return allFinished(context.fateJudges.map(ask))
  })
}
