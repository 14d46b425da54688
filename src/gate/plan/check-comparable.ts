import { EXTRACTIVE } from '../../models/extractive/extractive.js'
import { type Arm, armKey } from '../../store/arm.js'
import { changedData, changedSettings, type RunSettings } from '../../store/manifest.js'
import { InputError } from '../../support/errors.js'
import { armName } from '../../text/figures.js'
import type { Conditions } from '../scorecard.js'

type Side = Conditions & { arms: readonly Arm[] }

/** Throws unless whatever differs between the two sides' results can be put down to the prompt or the strategies. */
export function checkComparable(before: Side, after: Side, cure: string): void {
  const refuse = (why: string, what = cure): never => {
    throw new InputError(`Cannot compare ${after.name} with ${before.name}: ${why}. ${what}`)
  }
  const models = changedSettings(modelsPart(before.settings), modelsPart(after.settings))
  if (models.length > 0) {
    refuse(
      `the models differ (${models.join('; ')})`,
      'Name the same models on both sides: none is called unless a flag or the config names it.',
    )
  }
  const measuring = changedSettings(measuringPart(before.settings), measuringPart(after.settings))
  if (measuring.length > 0) refuse(measuring.join('; '))

  const [was, is] = [before, after].map(({ sessions }) => new Set(sessions.map(({ id, hash }) => `${hash} ${id}`)))
  if (was?.size !== is?.size || [...(was ?? [])].some((session) => !is?.has(session))) {
    refuse(changedData(before.sessions, after.sessions))
  }
  const earlier = new Set(before.arms.map(armKey))
  if (!after.arms.some((arm) => earlier.has(armKey(arm)))) {
    const [had, has] = [before, after].map(({ arms }) => arms.map(armName).join(', '))
    refuse(`they share no strategy and window (${has} against ${had})`)
  }
}

/** The extractive summarizer gives the same summaries under any prompt, so every edit would pass. */
export function checkPromptIsRead(before: string, after: string, summarizer: string | undefined, cure: string): void {
  if (before === after || (summarizer ?? EXTRACTIVE) !== EXTRACTIVE) return
  throw new InputError(
    `The compaction prompt changed, and the extractive summarizer cannot read a prompt, so nothing would be measured. ${cure}`,
  )
}

function modelsPart({ summarizer, reader, judges, probeWriter, models }: RunSettings): object {
  const shaping = Object.entries(models).flatMap(([spec, { price: _price, ...rest }]) =>
    Object.entries(rest).map(([name, value]) => [`the ${name} of ${spec}`, value]),
  )
  return { summarizer, reader, judges: judges.toSorted(), probeWriter, ...Object.fromEntries(shaping) }
}

function measuringPart({ tokenizer, encoding, seed, outputReserve }: RunSettings): object {
  return { '--tokenizer': tokenizer, '--encoding': encoding, '--seed': seed, '--output-reserve': outputReserve }
}
