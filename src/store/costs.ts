import type { Usage } from '../models/model.js'
import { costOf } from '../models/prices.js'
import type { RunSettings } from '../settings/settings.js'
import { sum } from '../support/collections.js'
import type { Charge } from './records.js'
import type { Results } from './run-log.js'

/** The dollars are unknown if those of any part are. */
export function addCharges(charges: readonly (Omit<Charge, 'cut'> & { cut?: number })[]): Charge {
  const tokens = (kind: keyof Usage): number => sum(charges.map(({ usage }) => usage[kind]))
  return {
    calls: sum(charges.map(({ calls }) => calls)),
    usage: {
      input: tokens('input'),
      cacheRead: tokens('cacheRead'),
      cacheWrite: tokens('cacheWrite'),
      output: tokens('output'),
    },
    usd: charges.every(({ usd }) => usd !== undefined) ? sum(charges.map(({ usd }) => usd ?? 0)) : undefined,
    cut: sum(charges.map(({ cut }) => cut ?? 0)),
  }
}

/** Puts the user's prices on all that is logged, since a resume may have added or changed them after it was. */
export function applyPrices(
  results: Results,
  { summarizer, reader, models = {} }: Partial<Pick<RunSettings, 'summarizer' | 'reader' | 'models'>>,
): void {
  const apply = (charge: Omit<Charge, 'cut'> | undefined, spec: string | undefined): void => {
    if (charge && spec && models[spec]?.price) charge.usd = costOf(spec, models[spec], charge.usage, charge.batched)
  }
  for (const spend of results.spend) apply(spend, spend.model)
  for (const replay of results.replays.values()) {
    apply(replay.summarizer, summarizer)
    apply(replay.summarizerForProbes, summarizer)
  }
  for (const probe of results.probes.values()) {
    apply(probe.reader, reader)
    for (const { charge, judge } of probe.fateVerdicts ?? []) apply(charge, judge)
  }
  for (const verdict of results.verdicts.values()) apply(verdict.charge, verdict.judge)
}
