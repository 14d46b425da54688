import { assignments } from './assignments.js'
import { privateKeys, tokens } from './keys.js'
import { addresses, logins } from './logins.js'
import { prose } from './prose.js'
import type { Secret, Span } from './secret.js'
import { secretlint } from './secretlint.js'

/** A terminal's colour code, as it is or as JSON, a shell or `cat -v` spells it. Some logs have lost its first character. */
const COLOUR = /(?:\p{Cc}|\\{1,8}(?:u001[bB]|x1[bB]|0?33|e)|\^\[)\[[\d;]{0,40}[mK]|\[\d[\d;]{0,40}m/u
/** JSON within JSON doubles the backslashes each time. */
const BACKSLASHED = /\\{1,8}(?:[nrtbfv0"'/]|u00[\da-fA-F]{2}|x[\da-fA-F]{2})/
const ESCAPE = new RegExp(`(${COLOUR.source})|${BACKSLASHED.source}|&quot;|&amp;`, 'gu')
const MEANINGS: Record<string, string> = { n: '\n', r: '\r', '"': '"', "'": "'", '/': '/', '&quot;': '"', '&amp;': '&' }

interface Unescaped {
  text: string
  hasColour: boolean
  /** Where a character of `text` starts in the original. */
  startOf(index: number): number
  /** Where the character before `index` ends in the original. A colour code after it is no part of it. */
  endOf(index: number): number
}

/** A text as it would be displayed, so that no rule has to know of escapes. `colour` takes the place of colour codes. */
function unescaped(original: string, colour: string): Unescaped {
  /** From each of these positions on, the original is so much further ahead. */
  const positions = [0]
  const leads = [0]
  const ends = new Map<number, number>()
  let lead = 0
  let hasColour = false
  const text = original.replace(ESCAPE, (sequence: string, isColour: string | undefined, at: number) => {
    const meaning = isColour ? colour : meaningOf(sequence.replaceAll('\\', ''))
    hasColour ||= Boolean(isColour)
    positions.push(at - lead + meaning.length)
    if (meaning) ends.set(at - lead + meaning.length, at + sequence.length)
    lead += sequence.length - meaning.length
    leads.push(lead)
    return meaning
  })
  const startOf = (index: number): number => index + (leads[lastAtOrBefore(positions, index)] ?? 0)
  return { text, hasColour, startOf, endOf: (index) => ends.get(index) ?? startOf(index - 1) + 1 }
}

function meaningOf(name: string): string {
  return MEANINGS[name] ?? (name.length > 1 ? String.fromCharCode(Number.parseInt(name.slice(1), 16)) : '\t')
}

function lastAtOrBefore(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length - 1]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if ((sorted[middle] ?? 0) <= value) low = middle
    else high = middle - 1
  }
  return low
}

export const MASK = '[REDACTED]'

type Rule = (text: string) => Iterable<Secret>

/** These know a secret by its own form, and so know where it ends. */
const BY_FORM: Rule[] = [secretlint, privateKeys, tokens]
/** These know it by what stands around it. */
const BY_PLACE: Rule[] = [addresses, logins, assignments]
/** What joins a token to the word before: an address's escape such as `%3D`, or a script that has no spaces. */
const GLUE = /%(?:25)?[0-7][\dA-Fa-f]|[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af](?=[\w.-]{20})/g
const SHORTEST_TEXT = 8
/** Fewer characters than these beside a known token are punctuation or a word, and no second secret. */
const WORTH_MASKING = /[^\s"'`\\]{12}/

export function holdsSecret(text: string): boolean {
  return scanText(text).length > 0
}

export function maskSecrets(text: string): string {
  return maskSpans(text, scanText(text))
}

/** The secrets in a text, in order. Those that overlap are one. */
export function scanText(text: string): Secret[] {
  return scan(text, [...BY_PLACE, prose])
}

/** Stored hashes of redacted sessions rest on exactly what this finds, so a new rule belongs in `scanText` alone. */
export function scanOutsideProse(text: string): Secret[] {
  return scan(text, BY_PLACE)
}

function scan(text: string, rulesOfPlace: readonly Rule[]): Secret[] {
  if (text.length < SHORTEST_TEXT) return []
  const shown = unescaped(text, '')
  // A colour code may stand within a token, as grep's do, or be all that parts it from the word before.
  const readings = shown.hasColour ? [shown, unescaped(text, ' ')] : [shown]
  const spaced = text.replace(GLUE, (sequence) => ' '.repeat(sequence.length))
  if (spaced !== text) readings.push(unescaped(spaced, ' '))
  const byForm = merged([
    // An address may run on past an escape. Stored hashes of redacted sessions rest on its being masked that far.
    ...(shown.text !== text && text.includes('://') ? secretlint(text) : []),
    ...readings.flatMap((reading) => found(BY_FORM, reading)),
  ])
  const byPlace = merged(found(rulesOfPlace, shown))
  return merged([...byForm, ...addingTo(byForm, byPlace, text)])
}

/** The spans must be in order, and apart. */
export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = ''
  let from = 0
  for (const { start, end } of spans) {
    masked += text.slice(from, start) + MASK
    from = end
  }
  return masked + text.slice(from)
}

/** In order, with those that overlap made one. */
export function merged(secrets: readonly Secret[]): Secret[] {
  const result: Secret[] = []
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1)
    if (last && secret.start < last.end) {
      last.end = Math.max(last.end, secret.end)
      for (const value of secret.values) last.values.push(value)
    } else result.push({ ...secret, values: [...secret.values] })
  }
  return result
}

function found(rules: readonly Rule[], { text, startOf, endOf }: Unescaped): Secret[] {
  const secrets: Secret[] = []
  for (const rule of rules)
    for (const secret of rule(text)) secrets.push({ ...secret, start: startOf(secret.start), end: endOf(secret.end) })
  return secrets
}

/** Where both kinds of rule find a secret, its form tells its extent, unless much more stands in the same place. */
function addingTo(byForm: readonly Secret[], byPlace: readonly Secret[], text: string): Secret[] {
  let next = 0
  return byPlace.map((secret) => {
    while ((byForm[next]?.end ?? Infinity) <= secret.start) next++
    const known = byForm[next]
    if (!known || known.start >= secret.end) return secret
    const rest = `${text.slice(secret.start, known.start)} ${text.slice(known.end, secret.end)}`
    const values = secret.values.filter((value) => text.slice(known.start, known.end).includes(value))
    const isSame = secret.isAddress ? values.includes(secret.values[0] ?? '') : !WORTH_MASKING.test(rest)
    return isSame ? { ...known, values } : secret
  })
}
