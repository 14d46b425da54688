import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  // The examples import the package by name, as users do.
  resolve: {
    alias: {
      'bothways/agent': fileURLToPath(new URL('src/agent/index.ts', import.meta.url)),
      bothways: fileURLToPath(new URL('src/index.ts', import.meta.url)),
    },
  },
  test: { include: ['{src,test,datasets,examples}/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
})
