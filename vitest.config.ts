import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const ALL = '{src,test,datasets,examples}/**/*.test.ts'
/** Browsers, the guides' commands and agent frameworks. */
const SLOW = '{src,test,examples}/**/*.slow.test.ts'
/** Mocks a module, which works only where no other file has loaded it. */
const MOCKING = 'test/earlier-probes.test.ts'

export default defineConfig({
  // The examples import the package by name, as users do.
  resolve: {
    alias: {
      'bothways/agent': fileURLToPath(new URL('src/agent/index.ts', import.meta.url)),
      bothways: fileURLToPath(new URL('src/index.ts', import.meta.url)),
    },
  },
  test: {
    globalSetup: 'test/build.ts',
    maxWorkers: availableParallelism(),
    // Loading the source again for each file would take longer than most files' tests.
    isolate: false,
    experimental: { fsModuleCache: true },
    unstubEnvs: true,
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'quick', include: [ALL], exclude: [SLOW, MOCKING], globalSetup: [] } },
      { extends: true, test: { name: 'mocking', include: [MOCKING], isolate: true, globalSetup: [] } },
      { extends: true, test: { name: 'slow', include: [SLOW], globalSetup: [] } },
    ],
  },
})
