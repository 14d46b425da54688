import { findDetails } from '../../src/details/details-at.js'
import { toTimeline } from '../../src/turns/timeline.js'
import type { Label, LabelledSession } from './labels.js'
import { type Rate, rate } from './rate.js'

/** A label with the place of the first detail that has its evidence and its answer, or infinity. */
type Ranked = Label & { rank: number; isInPoint: boolean }

/** How many of the labelled details the finder has among its best, given only the history before the compaction. */
export function detailRecall(sessions: readonly LabelledSession[]): Rate[] {
  const labels = sessions.flatMap(rank)
  const musts = labels.filter(({ priority }) => priority === 'must')
  const instructions = labels.filter(({ kind }) => kind === 'instruction')
  const absent = musts.filter(({ label }) => label === 'absent')
  const among = (limit: number) => (label: Ranked) => label.rank < limit
  return [
    rate('musts among the best 80 details', musts, among(80)),
    rate('instructions among the best 80', instructions, among(80)),
    rate('absent musts among the best 80', absent, among(80)),
    rate('all labelled details among the best 80', labels, among(80)),
    rate('musts among the best 20', musts, among(20)),
    rate('musts among the best 80, with the answer in the point', musts, (one) => one.rank < 80 && one.isInPoint),
  ]
}

function rank({ session, labels }: LabelledSession): Ranked[] {
  const { turns, ids, byId } = toTimeline(session, () => 0)
  return labels.map((label) => {
    const last = byId.get(session.compactions?.[label.compaction - 1]?.after ?? '')?.turn ?? -1
    const details = findDetails(turns.slice(0, last + 1))
    const hasAnswer = (text = '') => text.toLowerCase().includes((label.probe.answers[0] ?? '').toLowerCase())
    const place = details.findIndex(({ item, text }) => ids[item.position] === label.evidence && hasAnswer(text))
    return { ...label, rank: place < 0 ? Number.POSITIVE_INFINITY : place, isInPoint: hasAnswer(details[place]?.point) }
  })
}
