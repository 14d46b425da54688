import { budgetOf } from '../../store/arm.js'
import { rereadCompactions } from '../../store/migrations/sessions.js'
import { plural } from '../../text/figures.js'
import type { ArmScores, Scorecard } from '../scorecard.js'

/** Two sides on the same data may have been made by different releases. This leaves what both measured alike, and says so. */
export function onCommonGround(
  before: Scorecard,
  after: Scorecard,
): [before: Scorecard, after: Scorecard, caveats: string[]] {
  const earlier = new Map(before.sessions.map((one) => [one.id, one]))
  const reread = rereadCompactions(before.sessions, after.sessions)
  const probedOtherwise = new Set(
    after.sessions.filter(({ id, hash }) => hash !== earlier.get(id)?.hash).map(({ id }) => id),
  )
  const [was, is] = [probesIn(before, probedOtherwise), probesIn(after, probedOtherwise)]
  const unshared = new Set([...was, ...is].filter((key) => was.has(key) !== is.has(key)))

  const trimmed = (arm: ArmScores): ArmScores => ({
    ...arm,
    sessions: arm.sessions
      .filter(({ session }) => budgetOf(arm).kind === 'window' || !reread.ids.has(session))
      .map((one) => ({ ...one, probes: one.probes.filter(({ probe }) => !unshared.has(keyOf(one.session, probe))) })),
  })
  const caveats = [
    reread.note,
    unshared.size > 0 &&
      `The sides were asked different probes, so ${plural(unshared.size, 'probe')} that only one has cannot be compared.`,
  ].filter((caveat) => typeof caveat === 'string')
  return [{ ...before, arms: before.arms.map(trimmed) }, { ...after, arms: after.arms.map(trimmed) }, caveats]
}

function probesIn({ arms }: Scorecard, ids: ReadonlySet<string>): Set<string> {
  const sessions = arms.flatMap((arm) => arm.sessions).filter(({ session }) => ids.has(session))
  return new Set(sessions.flatMap(({ session, probes }) => probes.map(({ probe }) => keyOf(session, probe))))
}

function keyOf(session: string, probe: string): string {
  return `${session}\n${probe}`
}
