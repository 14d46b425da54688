export const DEFAULT_RESERVE_FRACTION = 0.35

export function resolveReserve(
  contextWindow: number,
  outputReserve?: number,
  reserveFraction = DEFAULT_RESERVE_FRACTION,
): number {
  return typeof outputReserve === 'number'
    ? Math.max(0, Math.min(contextWindow, Math.ceil(outputReserve)))
    : Math.ceil(contextWindow * reserveFraction)
}

/** The window less the room kept for the reply. */
export function resolveBudget(contextWindow: number, outputReserve?: number, reserveFraction?: number): number {
  return Math.max(0, contextWindow - resolveReserve(contextWindow, outputReserve, reserveFraction))
}
