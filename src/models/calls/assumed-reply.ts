import { createHash } from 'node:crypto'
import type { ModelRole, Reply } from '../model.js'
import { type Call, plainUsage } from './call.js'

export const ASSUMED_REPLY_TOKENS: Record<ModelRole, number> = {
  summarizer: 800,
  reader: 20,
  judge: 40,
  'probe-writer': 300,
}

// Each is one token, of 4.5 characters on average with its space.
const WORDS = (
  'the and for was but not all new old day way end set run use top ' +
  'with from that then plan work step note time part made kept next more some case'
).split(' ')

/** Filler for an estimate. It differs with the request, so that calls built on it are as distinct as real ones. */
export function assumedReply({ key, role, promptTokens }: Call, allowance: number): Reply {
  const tokens = Math.max(1, Math.min(ASSUMED_REPLY_TOKENS[role], allowance))
  const picks = createHash('shake256', { outputLength: tokens }).update(key).digest()
  const text = Array.from(picks, (pick) => WORDS[pick % WORDS.length]).join(' ')
  return { text, usage: plainUsage(promptTokens, tokens) }
}
