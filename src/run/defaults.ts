/** This file imports nothing, so that `--help` can show these without loading the library. */
export const DEFAULTS = {
  strategies: ['compact', 'thrift', 'naive', 'tail', 'compact-rolling', 'ranked'],
  window: 8192,
  outputReserve: 512,
  seed: 1,
  repeats: 1,
  cacheDir: '.bothways-cache',
  concurrency: 4,
  retries: 5,
  timeout: 300,
} as const
