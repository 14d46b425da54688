import type { Ask } from '../../models/model.js'
import type { Probe, Session } from '../../sessions/session.js'
import type { CountTokens } from '../../text/tokenizer.js'

export async function askForProbes(
  session: Session,
  options: { ask: Ask; seed: number; countTokens: CountTokens; warn(message: string): void },
): Promise<Probe[]> {
  // It loads zod, which a worker has no other use for.
  const { writeProbes } = await import('../../probes/write-probes.js')
  const calls: Promise<unknown>[] = []
  const ask: Ask = (request) => {
    const call = options.ask(request)
    calls.push(call)
    return call
  }
  // When one call fails, the cost of the others has to be logged before the run ends.
  const { probes, dropped } = await writeProbes(session, { ...options, ask }).finally(() => Promise.allSettled(calls))
  if (dropped > 0) options.warn(`${session.id}: kept ${probes.length} model-written probes and dropped ${dropped}.`)
  return probes
}
