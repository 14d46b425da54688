export const EXIT = { done: 0, regression: 1, badInput: 2, incomplete: 3, inconclusive: 4 } as const
