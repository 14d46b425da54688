import { createRequire } from 'node:module'

/** Loads a CommonJS package when it is needed. An `import` would load it at the start, and first scan it for its exports. */
export const requirePackage = createRequire(import.meta.url)
