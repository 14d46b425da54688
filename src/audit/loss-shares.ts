import { DETAIL_KINDS, type DetailKind } from '../details/detail.js'
import type { Measure } from '../stats/clustered-mean.js'
import { pooledShare } from '../stats/shares.js'
import { groupBy, sum } from '../support/collections.js'
import { type AuditedDetail, type AuditedSession, type DetailFate, ownCompactions } from './audit-result.js'
import { REREAD_TURNS } from './rereads.js'

/** Few details go through more compactions than this, so the rest are counted together. */
export const MOST_SINCE = 3

/** A detail counts once for each compaction that it went through, as in findings.csv. */
export interface LossShare {
  details: number
  lost: number
  unclear: number
  /** The share lost. Its interval treats sessions as independent, and not details. */
  share: Measure
}

export interface LossShares {
  all?: LossShare
  byKind: (LossShare & { kind: DetailKind })[]
  /** The last group also holds those that have been through more. */
  bySince: (LossShare & { since: number })[]
}

export function lossShares(sessions: readonly AuditedSession[]): LossShares {
  const clusters = [...groupBy(sessions, ({ id, cluster }) => cluster ?? id).values()].map((own) =>
    own.flatMap(({ details }) => details),
  )
  const shareOf = (wanted: (detail: AuditedDetail, fate: DetailFate) => boolean): LossShare | undefined => {
    const fates = clusters.map((details) =>
      details.flatMap((detail) => detail.fates.filter((one) => one.counted && wanted(detail, one))),
    )
    const share = pooledShare(fates.map((own) => own.map(({ fate }) => Number(fate === 'lost'))))
    const all = fates.flat().map(({ fate }) => fate)
    const [lost = 0, unclear = 0] = ['lost', 'unclear'].map((one) => all.filter((fate) => fate === one).length)
    return share && { details: all.length, lost, unclear, share }
  }
  return {
    all: shareOf(() => true),
    byKind: DETAIL_KINDS.flatMap((kind) => {
      const share = shareOf((detail) => detail.kind === kind)
      return share ? { kind, ...share } : []
    }),
    bySince: Array.from({ length: MOST_SINCE }, (_, index) => index + 1).flatMap((since) => {
      const share = shareOf((_, { compactionsSince }) => Math.min(compactionsSince, MOST_SINCE) === since)
      return share ? { since, ...share } : []
    }),
  }
}

/** The mean tokens read again around the compactions that have all their turns on both sides, which alone compare. */
export function meanRereads(
  sessions: readonly AuditedSession[],
): { compactions: number; before: number; after: number } | undefined {
  const whole = sessions
    .flatMap(ownCompactions)
    .filter(({ rereadBefore, rereadAfter }) => Math.min(rereadBefore.turns, rereadAfter.turns) === REREAD_TURNS)
  if (whole.length === 0) return undefined
  return {
    compactions: whole.length,
    before: sum(whole.map(({ rereadBefore }) => rereadBefore.tokens)) / whole.length,
    after: sum(whole.map(({ rereadAfter }) => rereadAfter.tokens)) / whole.length,
  }
}
