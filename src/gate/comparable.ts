import type { PreparedData } from '../run/prepare-data.js'
import { describeSkipped } from '../sessions/read/damage.js'
import { EXTRACTIVE, isRecorded } from '../settings/model-settings.js'
import { changedSettings, flagOf, pickStored, type RunSettings, type SettingName } from '../settings/settings.js'
import { type Arm, armKey, summarizerOf } from '../store/arm.js'
import { changedData } from '../store/listed-sessions.js'
import { InputError } from '../support/errors.js'
import { armName } from '../text/figures.js'
import type { Conditions, Scorecard } from './scorecard.js'

type Side = Conditions & { arms: readonly Arm[] }

/** Throws unless whatever differs between the two sides' results can be put down to the prompt or the strategies. */
export function checkComparable(before: Side, after: Side, cure: string): void {
  const refuse = (why: string, what = cure): never => {
    throw new InputError(`Cannot compare ${after.name} with ${before.name}: ${why}. ${what}`)
  }
  const unrecorded = after.arms.find(
    (arm) =>
      before.arms.some((one) => armKey(one) === armKey(arm)) &&
      isRecorded(summarizerOf(before.settings, arm)) &&
      summarizerOf(after.settings, arm) === EXTRACTIVE,
  )
  if (unrecorded) {
    const why = `the summaries of ${armName(unrecorded)} came from a recording, which lacks those that it now asks for`
    refuse(why, 'Have a model write them, with --summarizer SPEC on both sides.')
  }
  const differing = (ofModels: boolean): string =>
    changedSettings(toMatch(before.settings, ofModels), toMatch(after.settings, ofModels)).join('; ')
  const [models, measuring] = [differing(true), differing(false)]
  const nameThem = 'Name the same models on both sides: none is called unless a flag or the config names it.'
  if (models) refuse(`the models differ (${models})`, nameThem)
  if (measuring) refuse(measuring)
  const isNowRecorded = (arm: Arm): boolean => summarizerOf(before.settings, arm) !== summarizerOf(after.settings, arm)
  const recorded = before.arms.find(
    (arm) => after.arms.some((one) => armKey(one) === armKey(arm)) && isNowRecorded(arm),
  )
  if (recorded) refuse(`the summaries of ${armName(recorded)} were the stand-in's, and now come from a recording`)

  const changed = changedData(before.sessions, after.sessions)
  if (changed) refuse(changed)
  const earlier = new Set(before.arms.map(armKey))
  if (!after.arms.some((arm) => earlier.has(armKey(arm)))) {
    const [had, has] = [before, after].map(({ arms }) => arms.map(armName).join(', '))
    refuse(`they share no strategy and window (${has} against ${had})`)
  }
}

/** The side with only those sessions whose data the other has too. */
export function onSharedData(side: Scorecard, other: Scorecard): Scorecard {
  const sessions = side.sessions.filter((one) =>
    other.sessions.some((same) => same.id === one.id && !changedData([one], [same])),
  )
  const ids = new Set(sessions.map(({ id }) => id))
  const arms = side.arms.map((arm) => ({ ...arm, sessions: arm.sessions.filter(({ session }) => ids.has(session)) }))
  return { ...side, sessions, arms }
}

/** The extractive summarizer gives the same summaries under any prompt, so every edit would pass. */
export function checkPromptIsRead(before: string, after: string, summarizer: string | undefined, cure: string): void {
  if (before === after || (summarizer ?? EXTRACTIVE) !== EXTRACTIVE) return
  throw new InputError(
    `The compaction prompt changed, and only a model can read a prompt, so nothing would be measured. ${cure}`,
  )
}

/** The settings that two sides must agree on, under their names in a message. Those not inherited name models. */
function toMatch({ models, judges, ...rest }: RunSettings, ofModels: boolean): object {
  const wanted = pickStored(
    { ...rest, judges: judges.toSorted() },
    (rule) => rule.mustMatch && rule.inherited !== ofModels,
  )
  const shaping = Object.entries(ofModels ? models : {}).flatMap(([spec, { price: _price, ...all }]) =>
    Object.entries(all).map(([name, value]) => [`the ${name} of ${spec}`, value]),
  )
  const named = Object.entries(wanted).map(([name, value]) => [flagOf(name as SettingName), value])
  return Object.fromEntries([...named, ...shaping])
}

/** In CI only the exit code is seen, and a pass on part of the sessions would be taken for a pass on all. */
export function checkAllRead({ skipped }: PreparedData): void {
  if (!skipped || skipped.files + skipped.sessions === 0) return
  throw new InputError(
    `${describeSkipped(skipped)} The gate does not judge on fewer sessions than it was given. Mend the files, or pass over them with --exclude.`,
  )
}

/** A baseline lists its sessions, so an unreadable file matters only where one of those is gone. */
export function checkNoneLost(earlier: readonly { id: string }[], data: PreparedData): void {
  const present = new Set(data.listed.map(({ id }) => id))
  if (earlier.some(({ id }) => !present.has(id))) checkAllRead(data)
}
