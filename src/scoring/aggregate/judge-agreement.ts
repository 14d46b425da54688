import type { Run } from '../../store/load-run.js'
import { verdictKey } from '../../store/records.js'
import { groupBy, mean } from '../../support/collections.js'

export interface JudgeSummary {
  judge: string
  verdicts: number
  unreadable: number
  meanMark?: number
  /** The share of its marks that equal another judge's for the same reply, and that lie within one of it. */
  agreement?: number
  withinOne?: number
}

/** How each judge marked the reader's replies. Empty without a reader. */
export function judgeSummaries({ manifest, verdicts }: Run): JudgeSummary[] {
  if (!manifest.settings.reader) return []
  const given = verdicts.filter(({ error }) => !error)
  const byProbe = groupBy(given, (verdict) => verdictKey({ ...verdict, judge: '' }))
  return manifest.settings.judges.map((judge) => {
    const own = given.filter((verdict) => verdict.judge === judge)
    const gaps = own.flatMap((verdict) =>
      (byProbe.get(verdictKey({ ...verdict, judge: '' })) ?? [])
        .filter((other) => other !== verdict && other.marks)
        .flatMap((other) =>
          (verdict.marks ?? []).map(([, mark], index) => Math.abs(mark - (other.marks?.[index]?.[1] ?? mark))),
        ),
    )
    return {
      judge,
      verdicts: own.length,
      unreadable: own.filter(({ marks }) => !marks).length,
      meanMark: mean(own.flatMap(({ marks = [] }) => marks.map(([, mark]) => mark))),
      agreement: mean(gaps.map((gap) => Number(gap === 0))),
      withinOne: mean(gaps.map((gap) => Number(gap <= 1))),
    }
  })
}

/** What to say of a run that was judged, yet has no mark. A resume would get the same verdicts from the cache. */
export function whyUnjudged({ verdicts }: Run): string | undefined {
  if (verdicts.length === 0 || verdicts.some(({ marks, error }) => marks || error)) return undefined
  return "No verdict was readable, so no reply has a score. Run again into a new folder, with another --judge or none: the reader's replies are in the cache."
}
