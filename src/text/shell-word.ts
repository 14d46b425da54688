import { plainLine } from './plain-text.js'

/** A word as a shell reads it back, whatever it holds. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  if (plainLine(word) === word) return `'${word.replaceAll("'", `'\\''`)}'`
  // Within $'…', bash and zsh read the escapes back.
  return `$'${plainLine(word.replace(/['\\]/g, '\\$&'))}'`
}
