import { limitsOf } from '../gate/options.js'
import { scorecardOf } from '../gate/scorecard.js'
import { compareArm } from '../gate/verdict/compare-arm.js'
import type { ArmComparison } from '../gate/verdict/comparison.js'
import { usesPrompt } from '../gate/verdict/nothing-to-judge.js'
import { GET_A_MODEL } from '../scoring/caveats.js'
import { EXTRACTIVE } from '../settings/model-settings.js'
import { budgetOf } from '../store/arm.js'
import type { Run } from '../store/load-run.js'
import { groupBy } from '../support/collections.js'
import { armName, count, points, share, withInterval } from '../text/figures.js'
import { whatIsDropped } from './gate-summary.js'
import type { Document } from './render/document.js'
import { toText } from './render/text.js'

/** Runs that differ in their prompt, each against the first that has the same models. */
export function promptsText(runs: readonly Run[]): string {
  const byModels = groupBy(runs, ({ manifest: { settings } }) => `${settings.summarizer} ${settings.reader}`)
  return toText([...byModels.values()].flatMap(sideBySide))
}

function sideBySide([first, ...others]: readonly Run[]): Document {
  if (!first) return []
  return [
    { section: `Prompts side by side, with ${first.manifest.settings.summarizer}`, body: findings(first, others) },
  ]
}

function findings(first: Run, others: readonly Run[]): Document {
  const { label, settings } = first.manifest
  if (settings.summarizer === EXTRACTIVE)
    return [`Only a model can read a prompt, so these runs are the same. ${GET_A_MODEL}`]
  const compared = others.flatMap((run) => against(first, run).map((arm) => ({ name: run.manifest.label ?? '', arm })))
  if (compared.length === 0) return ['No probe had its evidence compacted under these prompts. Lower --window.']
  return [
    `Each against ${label}, on the probes whose evidence was compacted. In brackets are one-sided 95% bounds; "gate" gives a verdict.`,
    {
      head: ['Prompt', 'strategy', 'probes', 'first', 'this one', 'change in points'],
      rows: compared.map(({ name, arm: { difference, ...arm } }) => [
        ...[name, armName(arm), count(difference?.probes)],
        ...[share(difference?.before), share(difference?.after), withInterval(difference, points)],
      ]),
      textColumns: 2,
    },
    ...[...groupBy(compared, ({ name }) => name)].flatMap(([name, own]) => {
      // One strategy's examples are enough to act on.
      const [{ arm } = {}] = own.toSorted(
        (a, b) => b.arm.lost.length + b.arm.gained.length - a.arm.lost.length - a.arm.gained.length,
      )
      if (!arm) return []
      return [
        ...whatIsDropped(arm.lost, `What ${name} drops and ${label} keeps, under ${armName(arm)}`),
        ...whatIsDropped(arm.gained, `What ${label} drops and ${name} keeps, under ${armName(arm)}`),
      ]
    }),
  ]
}

function against(first: Run, other: Run): ArmComparison[] {
  const [before, after] = [scorecardOf(first, ''), scorecardOf(other, '')]
  const basis = first.basis === 'score' ? 'score' : 'fate'
  const rules = { limits: limitsOf({}), basis, compactedOnly: true, deterministic: false, stages: 1 } as const
  return after.arms
    .flatMap((is, place) => {
      const was = before.arms[place]
      return was && budgetOf(is).kind === 'window' && usesPrompt(was, is) ? compareArm(was, is, rules) : []
    })
    .filter(({ difference }) => difference)
}
