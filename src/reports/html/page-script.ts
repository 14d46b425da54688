import { readFile } from 'node:fs/promises'
import { packagePath } from '../../support/this-package.js'

/** The code in browser/, which the build has made one script. */
export function pageScript(): Promise<string> {
  return readFile(packagePath('dist/browser.js'), 'utf8')
}
