import type { Ask } from '../models/model.js'
import { writeProbes } from '../probes/write-probes.js'
import type { Session } from '../sessions/session.js'
import type { CountTokens } from '../tokens/tokenizer.js'

export async function addWrittenProbes(
  session: Session,
  options: { ask: Ask; seed: number; countTokens: CountTokens; warn(message: string): void },
): Promise<Session> {
  const { probes, dropped } = await writeProbes(session, options)
  if (dropped > 0) options.warn(`${session.id}: kept ${probes.length} model-written probes and dropped ${dropped}.`)
  return { ...session, probes: [...(session.probes ?? []), ...probes] }
}
