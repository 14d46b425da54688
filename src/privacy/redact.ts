import type { Probe, Session } from '../sessions/session.js'
import { plural } from '../text/figures.js'
import { type FoundSecrets, KnownSecrets, scanUnits } from './known-secrets.js'

/** What redaction touched. */
export interface Redacted {
  /** Distinct values that look like secrets. */
  values: number
  /** Probes that were left out because they ask for one, or whose own words held one. */
  probes: number
}

export function describeRedacted({ values, probes }: Redacted): string {
  return `Redacted ${plural(values, 'value that looks like a secret', 'values that look like secrets')}, which touched ${plural(probes, 'probe')}. --no-redact keeps the text exact.`
}

/** The one scan of a session's texts. It is plain data, so a worker can make it. */
export function scanSession(session: Session): FoundSecrets {
  const units: unknown[] = (session.probes ?? []).flatMap(wordsOf)
  mapTexts(session, (unit) => {
    units.push(unit)
    return unit
  })
  return scanUnits(units)
}

/** A copy with every known secret masked, and without the probes that asked for one. `known` has this session's scan. */
export function redactSession(
  session: Session,
  known = new KnownSecrets().add(scanSession(session)),
): { session: Session; probesTouched: number } {
  if (known.isEmpty) return { session, probesTouched: 0 }
  const changed = new Set<string | undefined>()
  const masked = mapTexts(session, (unit, id) => {
    const result = known.maskScanned(unit)
    if (result !== unit) changed.add(id)
    return result
  })
  // A plain word, or a piece of an address, is an ordinary answer wherever it was not masked.
  const asksForSecret = ({ answers, evidence }: Probe): boolean => {
    const wasMasked = evidence.length > 0 ? evidence.some((id) => changed.has(id)) : changed.size > 0
    return answers.some((answer) => (wasMasked ? known.reveals(answer) : known.find(answer).length > 0))
  }
  let probesTouched = 0
  const probes = session.probes?.flatMap((probe) => {
    const isLeftOut = asksForSecret(probe)
    if (!isLeftOut && wordsOf(probe).every((text) => known.find(text).length === 0)) return probe
    probesTouched++
    const { id, evidence, after } = probe
    return isLeftOut ? [] : { ...known.maskAll(probe), id, evidence, ...(after && { after }) }
  })
  return { session: { ...masked, ...(probes && { probes }) }, probesTouched }
}

/** Of mined probes, those that hold no secret and no piece of one. */
export function withoutSecrets(mined: readonly Probe[], known: KnownSecrets): Probe[] {
  return mined.filter((probe) => known.isEmpty || !wordsOf(probe).some((text) => known.reveals(text)))
}

function wordsOf({ question, statement, answers, stale = [], cues = [] }: Probe): string[] {
  return [question, statement, ...answers, ...stale, ...cues].flatMap((text) => text || [])
}

/** Changes all that was said and done, and never an id or a time, which the session's structure rests on. */
function mapTexts(session: Session, change: <T>(unit: T, id?: string) => T): Session {
  const changed = <T extends object>(record: T, names: (keyof T)[], id?: string): T => {
    const copy = { ...record }
    for (const name of names) if (copy[name] !== undefined) copy[name] = change(copy[name], id)
    return copy
  }
  const messages = session.messages.map(({ ...message }) => {
    if (message.toolCalls)
      message.toolCalls = message.toolCalls.map((call) => changed(call, ['name', 'args', 'result'], call.id))
    return changed(message, ['speaker', 'content'], message.id)
  })
  const compactions = session.compactions?.map((one) => changed(one, ['summary', 'putBack']))
  return { ...changed(session, ['system']), messages, ...(compactions && { compactions }) }
}
