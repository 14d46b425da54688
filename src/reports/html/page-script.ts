import { fileURLToPath } from 'node:url'

/** The code in browser/, as one script. The build replaces this module by its result, so the package needs no bundler. */
export async function pageScript(): Promise<string> {
  const { build } = await import('esbuild')
  const entryPoints = [fileURLToPath(new URL('browser/main.js', import.meta.url))]
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, format: 'esm', write: false })
  return outputFiles.map(({ text }) => text).join('')
}
