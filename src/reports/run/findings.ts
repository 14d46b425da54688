import { frontier, type NoWinner, type Pairing, pairingOf } from '../../scoring/pairings.js'
import type { ArmSummary } from '../../scoring/summarize-run.js'
import type { Arm } from '../../store/arm.js'
import { labelOf } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { unboundedOf } from '../../store/manifest.js'
import { groupBy, sum } from '../../support/collections.js'
import { count, plural, share, signed, withInterval } from '../../text/figures.js'

export function basisName({ basis }: Pick<Run, 'basis'>): string {
  return basis === 'score' ? 'answer score' : 'literal retention'
}

export const WHY_NO_WINNER: Record<NoWinner, string> = {
  mined: 'mined questions copy their evidence, which favours a search',
  paraphrase: "literal retention gives a model's paraphrase nothing (add --reader)",
}

/** The finding at each window, in a sentence. It names a leader only where that is ahead of every other beyond the noise. */
export function headlines(run: Run, summaries: readonly ArmSummary[], pairs: readonly Pairing[]): string[] {
  const unbounded = unboundedOf(run.manifest)
  const measured = summaries.filter(({ fidelity }) => fidelity)
  if (measured.length === 0) return ['No question could be scored, so there is no fidelity to compare.']

  return [...groupBy(measured, ({ window }) => window)].map(([window, arms]) => {
    const place =
      window === undefined ? 'After real compactions, at the same token count' : `At window ${count(window)}`
    const entrants = arms.filter(({ strategy }) => !unbounded.includes(strategy))
    const [best, ...rest] = (entrants.length > 0 ? entrants : arms).toSorted(
      (a, b) => (b.fidelity?.mean ?? 0) - (a.fidelity?.mean ?? 0),
    )
    const named = (arm: ArmSummary | undefined): string => `${arm && labelOf(arm)} (${share(arm?.fidelity?.mean)})`
    const here = pairs.filter((pair) => pair.window === window)
    const against = ({ strategy }: ArmSummary) => pairingOf(here, best?.strategy ?? '', strategy)

    const [next] = rest
    if (!next) return `${place}, the ${basisName(run)} of ${best?.strategy} is ${withInterval(best?.fidelity)}.`
    const level = rest.filter((arm) => against(arm)?.winner !== best?.strategy)
    if (level.length > 0) {
      const withheld = level.map((arm) => against(arm)?.withheld).find(Boolean)
      if (withheld) return `${place}, no strategy is named first on ${basisName(run)}: ${WHY_NO_WINNER[withheld]}.`
      const why =
        best?.fidelity?.sessions === 1 ? 'one session cannot tell them apart' : 'the differences are within the noise'
      return `${place}, no strategy is clearly first on ${basisName(run)}: between ${[best, ...level].map(named).join(', ')}, ${why}.`
    }
    const lead = withInterval(against(next)?.difference, signed)
    const unprompted = share(best?.unprompted?.mean)
    const searched = best?.unprompted && unprompted !== share(best.retained?.mean)
    const proviso = searched ? ` It searches with the question; unprompted it retains ${unprompted}.` : ''
    return `${place}, ${named(best)} has the highest ${basisName(run)}, ${lead} over ${named(next)}.${proviso}`
  })
}

/** The arms that no other clearly beats, where there is a choice. */
export function unbeatenArms(run: Run): Arm[] {
  return run.manifest.arms.length > 1 ? frontier(run).filter(({ unbeaten }) => unbeaten) : []
}

/** "12 sessions", "877 turns" and "428 probes". */
export function sizeOf({ sessions }: Run): string[] {
  return [
    plural(sessions.length, 'session'),
    plural(sum(sessions.map(({ turns }) => turns)), 'turn'),
    plural(sum(sessions.map(({ probes }) => probes.length)), 'probe'),
  ]
}
