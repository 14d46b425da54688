import { stemmer } from 'stemmer'
import type { Probe } from '../../sessions/session.js'
import { mean } from '../../support/collections.js'

const MULTI_HOP = '1'
const OPEN_DOMAIN = '3'

/** LoCoMo's own rule, by category. Its stemmer is NLTK's variant of Porter's, and ours the original. */
export function locomoScore(reply: string, { kind, answers: [gold] }: Probe): number {
  if (gold === undefined) return Number(/no information available|not mentioned/i.test(reply))
  if (kind === OPEN_DOMAIN) return tokenF1(reply, gold.split(';')[0] ?? '')
  if (kind !== MULTI_HOP) return tokenF1(reply, gold)
  const parts = reply.split(',')
  return mean(gold.split(',').map((wanted) => Math.max(...parts.map((part) => tokenF1(part, wanted))))) ?? 0
}

function tokenF1(reply: string, gold: string): number {
  const [given, wanted] = [stems(reply), stems(gold)]
  const unmatched = [...wanted]
  for (const stem of given) {
    if (unmatched.includes(stem)) unmatched.splice(unmatched.indexOf(stem), 1)
  }
  const shared = wanted.length - unmatched.length
  return shared === 0 ? 0 : (2 * shared) / (given.length + wanted.length)
}

function stems(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, '')
    .split(/\s+/)
    .filter((word) => word && !['a', 'an', 'the', 'and'].includes(word))
    .map(stemmer)
}
