import { costOf } from '../../models/cost/prices.js'
import type { Ask, ModelRequest, ModelSettings, Reply } from '../../models/model.js'
import type { Charge } from '../../store/records.js'

export type ChargedAsk = (request: ModelRequest) => Promise<Reply & { charge: Charge }>

/** Puts a price on each reply, whether it was sent for or came from the cache. */
export function charged(ask: Ask, spec: string, settings: ModelSettings | undefined): ChargedAsk {
  return async (request) => {
    const reply = await ask(request)
    const { usage, cut, batched } = reply
    const usd = costOf(spec, settings, usage, batched)
    return { ...reply, charge: { calls: 1, usage, usd, batched, cut: cut ? 1 : 0 } }
  }
}
