import type { Fate } from '../details/fate/fate.js'
import { RepliesAwaited } from '../models/answer-folder.js'
import { askAndRead, CallDeferred, CallFailed, type ModelRequest, RunStopped, type Spend } from '../models/model.js'
import { openModels } from '../models/open-models.js'
import { modelsOptions } from '../run/named-models.js'
import { fateRequest, majorityFate, readFate } from '../scoring/model-prompts.js'
import { sum } from '../support/collections.js'
import type { CountTokens } from '../text/tokenizer.js'
import type { AuditOptions } from './audit-options.js'
import type { Judging } from './audit-result.js'
import type { SettleFate } from './follow-details.js'

export interface AuditJudges {
  settle: SettleFate
  /** What they have done. It throws `RepliesAwaited` while a `files:` judge has requests to answer. */
  tally(): Judging
}

/** Throws at once on a missing key or price. A call that fails leaves its detail unclear, and the audit goes on. */
export function openJudges(options: AuditOptions, countTokens: CountTokens): AuditJudges {
  const { judges = [], onWarning: warn } = options
  const spent: Spend[] = []
  const models = openModels({ ...modelsOptions(options), warn, onSpend: (spend) => spent.push(spend) })
  const asks = judges.map((judge) => models.ask(judge, 'judge'))
  const counts = { asked: 0, settled: 0, failed: 0 }
  let failure: string | undefined

  const verdictsOn = (request: ModelRequest): Promise<(Fate | undefined)[]> =>
    Promise.all(
      asks.map(async (ask) => {
        try {
          return (await askAndRead(ask, request, readFate)).value
        } catch (error) {
          if (error instanceof CallDeferred) return undefined
          if (!(error instanceof CallFailed || error instanceof RunStopped)) throw error
          counts.failed++
          failure ??= error.message
          return undefined
        }
      }),
    )

  return {
    async settle(claim, blocks) {
      counts.asked++
      const fate = majorityFate(await verdictsOn(fateRequest(claim, blocks, countTokens)))
      if (fate === 'unclear') return undefined
      counts.settled++
      return fate
    },
    tally() {
      const waiting = models.finish()
      if (waiting.length > 0) throw new RepliesAwaited(waiting)
      return {
        judges: [...judges],
        ...counts,
        failure: models.stopped()?.message ?? failure,
        usd: spent.some(({ usd }) => usd === undefined) ? undefined : sum(spent.map(({ usd = 0 }) => usd)),
      }
    },
  }
}
