import { restoredAt } from '../../src/details/restored-text.js'
import { placeCompactions } from '../../src/turns/place-compactions.js'
import { toTimeline } from '../../src/turns/timeline.js'
import type { Label, LabelledSession } from './labels.js'
import { type Rate, rate } from './rate.js'

type Restored = Label & { isBack: boolean }

/** How many of the labelled details have their first answer in the text that `restore` gives at their compaction. */
export function restoreRecall(sessions: readonly LabelledSession[]): Rate[] {
  const labels = sessions.flatMap(restore)
  const missed = labels.filter(({ label }) => label !== 'kept')
  const musts = missed.filter(({ priority }) => priority === 'must')
  const isBack = (label: Restored) => label.isBack
  return [
    rate('restored, of the details not labelled kept', missed, isBack),
    rate('restored, of the musts among them', musts, isBack),
    rate('restored, of all labelled details', labels, isBack),
  ]
}

function restore({ session, labels }: LabelledSession): Restored[] {
  const timeline = toTimeline(session, () => 0)
  const texts = restoredAt(timeline.turns, placeCompactions(session, timeline))
  return labels.map((label) => {
    const [text = '', answer] = [texts[label.compaction - 1], label.probe.answers[0]]
    return { ...label, isBack: answer !== undefined && text.toLowerCase().includes(answer.toLowerCase()) }
  })
}
