import { mkdirSync } from 'node:fs'

/**
 * Makes a folder that only its owner can open, for what quotes the user's sessions, and says whether it is new. One
 * that exists already is left as it is.
 */
export function makeOwnFolder(path: string): boolean {
  return mkdirSync(path, { recursive: true, mode: 0o700 }) !== undefined
}
