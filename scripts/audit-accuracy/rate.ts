import type { LabelledSession } from './labels.js'

/** One line of the printed table. */
export interface Rate {
  name: string
  hits: number
  of: number
}

/** Measures some rates on one part of the labelled sessions. */
export type Measure = (sessions: readonly LabelledSession[]) => Rate[]

export function rate<T>(name: string, cases: readonly T[], isHit: (one: T) => boolean): Rate {
  return { name, hits: cases.filter(isHit).length, of: cases.length }
}
