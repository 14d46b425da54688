import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { makeOwnFolder } from '../../support/own-folder.js'

/** For what quotes the user's sessions. A folder that exists already is the user's own, and is left as it is. */
export function makePrivateFolder(path: string): void {
  if (makeOwnFolder(path)) writeFileSync(join(path, '.gitignore'), '*\n')
}
