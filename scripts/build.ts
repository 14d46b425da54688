// Bundles src/ into dist/, so that the command and its workers load a few files and not hundreds. `tsc` adds the types.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { build, type OutputFile } from 'esbuild'

const ROOT = join(import.meta.dirname, '..')
const DIST = join(ROOT, 'dist')
const COMMON = { absWorkingDir: ROOT, outdir: DIST, bundle: true, format: 'esm', write: false } as const

const [library, page] = await Promise.all([
  build({
    ...COMMON,
    entryPoints: {
      index: 'src/index.ts',
      'core/index': 'src/core/index.ts',
      'agent/index': 'src/agent/index.ts',
      'cli/main': 'src/cli/main.ts',
      worker: 'src/run/execute/worker.ts',
      'plugin-worker': 'src/run/execute/plugin-worker.ts',
    },
    platform: 'node',
    packages: 'external',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  }),
  build({ ...COMMON, entryPoints: { browser: 'src/reports/browser/main.ts' }, minify: true }),
])

const files = [...library.outputFiles, ...page.outputFiles]
const present = new Set(await readdir(DIST, { recursive: true }).catch(() => []))
const stale = new Set([...present].filter((name) => name.endsWith('.js')).map((name) => join(DIST, name)))
for (const file of files) {
  // `pnpm bench` builds first, and must not disturb a run in another terminal.
  if (!stale.delete(file.path) || readFileSync(file.path, 'utf8') !== file.text) replace(file)
}
for (const path of stale) rmSync(path, { force: true })

function replace({ path, text }: OutputFile): void {
  const draft = `${path}.${process.pid}`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(draft, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  renameSync(draft, path)
}
