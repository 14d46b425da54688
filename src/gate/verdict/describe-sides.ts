import { NO_READER } from '../../scoring/aggregate/caveats.js'
import { changedSettings } from '../../settings/run-settings.js'
import { armName, count, plural } from '../../text/figures.js'
import type { Conditions, Scorecard } from '../scorecard.js'
import type { ArmComparison, Comparison } from './comparison.js'

/** What differs between two comparable sides, a sentence each. */
export function describeChanges(before: Conditions, after: Conditions): string[] {
  const strategies = after.settings.strategies.flatMap(({ label, use, parameters, sourceHash }) => {
    const was = before.settings.strategies.find((one) => one.label === label)
    if (!was) return []
    const changes = [
      ...(was.sourceHash && sourceHash ? [] : changedSettings({ use: was.use }, { use })),
      ...(was.sourceHash === sourceHash ? [] : ["its plugin's source changed"]),
      ...changedSettings(was.parameters, parameters),
    ]
    return changes.length > 0 ? `The strategy ${label}: ${changes.join('; ')}.` : []
  })
  const [was, is] = [before, after].map(({ settings }) => ({ '--summary-tokens': settings.summaryTokens }))
  const size = changedSettings(was ?? {}, is ?? {}).map((change) => `${change}.`)
  return [...(before.prompt === after.prompt ? [] : ['The compaction prompt changed.']), ...size, ...strategies]
}

/** What one arm's verdict does not rest on. */
export function armCaveats({ unpaired, notJudged: { tooShort }, ...arm }: ArmComparison): string[] {
  const short = tooShort?.sessions.map((id) => ({ id }))
  const cure = tooShort?.window ? ` --window ${tooShort.window} would use ${count(tooShort.wouldUse)} of them.` : ''
  return [
    unpaired > 0 && `For ${armName(arm)}, ${plural(unpaired, 'probe')} scored on one side only went uncounted.`,
    short &&
      `For ${armName(arm)}, ${plural(short.length, 'session is', 'sessions are')} too short to compact, and so not judged${short.length === 1 ? `: "${short[0]?.id}"` : ''}.${cure}`,
  ].filter((note) => typeof note === 'string')
}

const BY_FATE =
  'No reader answered the questions, so each probe counts by its fate: whether the context still says it, in any words. A rule decides that, and can miss a free paraphrase: --judge SPEC settles its unclear cases.'

/** The two runs' own notes. One that is known to be true of only one names its side. */
export function sideCaveats(before: Scorecard, after: Scorecard, basis: Comparison['basis']): string[] {
  // A baseline keeps no notes of its run, so its silence does not set the other side apart.
  const shared =
    before.dir && after.dir
      ? after.caveats.filter((note) => before.caveats.includes(note))
      : [...before.caveats, ...after.caveats]
  const own = (side: string, { caveats }: Scorecard): string[] =>
    caveats.filter((note) => !shared.includes(note)).map((note) => `${side}: ${note}`)
  return [
    ...shared.map((note) => (note === NO_READER && basis === 'fate' ? BY_FATE : note)),
    ...own('Before', before),
    ...own('After', after),
  ]
}
