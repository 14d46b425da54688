import { addresses } from './rules/addresses.js'
import { assignments } from './rules/assignments.js'
import { logins } from './rules/logins.js'
import { privateKeys } from './rules/private-keys.js'
import type { Secret } from './rules/secret.js'
import { tokens } from './rules/tokens.js'
import { type Unescaped, unescaped } from './unescape.js'

export const MASK = '[REDACTED]'

/** All that counts as a secret. Where two rules find the same one, the earlier names it. */
const RULES = [privateKeys, tokens, addresses, logins, assignments]

export function holdsSecret(text: string): boolean {
  return !candidates(text).next().done
}

export function maskSecrets(text: string): string {
  let masked = ''
  let from = 0
  for (const { start, end } of scanText(text)) {
    masked += text.slice(from, start) + MASK
    from = end
  }
  return masked + text.slice(from)
}

/** The secrets in a text, in order. Those that overlap are one. */
export function scanText(text: string): Secret[] {
  const secrets: Secret[] = []
  for (const secret of [...candidates(text)].sort((a, b) => a.start - b.start)) {
    const last = secrets.at(-1)
    if (last && secret.start < last.end) {
      last.end = Math.max(last.end, secret.end)
      for (const value of secret.values) last.values.push(value)
    } else secrets.push(secret)
  }
  return secrets
}

function* candidates(text: string): Generator<Secret> {
  // A colour code may stand within a token, as grep's do, or be all that parts it from the word before.
  const joined = unescaped(text, '')
  for (const rule of RULES) yield* placed(rule, joined)
  if (joined.hasColour) yield* placed(tokens, unescaped(text, ' '))
}

function* placed(rule: (text: string) => Iterable<Secret>, { text, origin }: Unescaped): Generator<Secret> {
  for (const secret of rule(text)) {
    // A colour code right after the secret is no part of it, but an escape that ends it is.
    const end = Math.min(origin(secret.end), origin(secret.end - 1) + (/\w/.test(text.charAt(secret.end - 1)) ? 1 : 16))
    yield { ...secret, start: origin(secret.start), end }
  }
}
