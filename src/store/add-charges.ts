import type { Usage } from '../models/model.js'
import { sum } from '../support/collections.js'
import type { Charge } from './records.js'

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
