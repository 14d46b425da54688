import { auditSessions } from '../../src/audit/audit-sessions.js'
import type { Fate } from '../../src/details/fate/fate.js'
import type { Label, LabelledSession } from './labels.js'
import { type Rate, rate } from './rate.js'

/** A label, with the fates of the findings that have its compaction, its evidence and its first answer. */
type Matched = Label & { fates: Fate[] }

/** The whole audit with its defaults, on the labelled sessions without their probes. */
export async function auditFindings(labelled: readonly LabelledSession[]): Promise<Rate[]> {
  const { sessions } = await auditSessions({ sessions: labelled.map(({ session: { probes: _, ...rest } }) => rest) })
  const labels = labelled.flatMap(({ session, labels: own }) => {
    const details = sessions.find(({ id }) => id === session.id)?.details ?? []
    return own.map((label): Matched => {
      const answer = (label.probe.answers[0] ?? '').toLowerCase()
      const fates = details
        .filter(({ said, text }) => said.id === label.evidence && text.toLowerCase().includes(answer))
        .flatMap((detail) =>
          detail.fates.filter(({ counted, compaction }) => counted && compaction === label.compaction),
        )
      return { ...label, fates: fates.map(({ fate }) => fate) }
    })
  })
  const isFound = ({ fates }: Matched): boolean => fates.length > 0
  const isLost = ({ fates }: Matched): boolean => fates.includes('lost')
  const isGone = ({ label }: Matched): boolean => label !== 'kept'
  const musts = labels.filter(({ priority }) => priority === 'must')
  const instructions = labels.filter(({ kind }) => kind === 'instruction')
  const absent = musts.filter(({ label }) => label === 'absent')
  return [
    rate('audit: musts that it finds', 'at least 0.72', musts, isFound),
    rate('audit: instructions that it finds', 'at least 0.90', instructions, isFound),
    rate('audit: absent musts that it reports as lost', 'at least 0.50', absent, isLost),
    rate('audit: its losses that are labelled absent or partly', 'at least 0.85', labels.filter(isLost), isGone),
  ]
}
