import { extname } from 'node:path'

/** The address of one of this folder's workers, and the flags that Node needs to run it. */
export function workerEntry(name: 'worker' | 'plugin-worker'): { url: URL; execArgv: string[] } {
  const extension = extname(import.meta.url)
  // In a clone the source runs as it is, and a worker inherits no loader.
  const loader = () => `data:text/javascript,import{register}from"${import.meta.resolve('tsx/esm/api')}";register()`
  return {
    url: new URL(`./${name}${extension}`, import.meta.url),
    execArgv: extension === '.ts' ? ['--import', loader()] : [],
  }
}
