import { sum } from '../../support/collections.js'
import type { Claim } from './fate.js'
import { sentencesOf } from './sentences.js'
import { termsOf } from './terms.js'
import { rarityIn, Wording } from './wording.js'

/** Whole lines where they fit. */
const PART = /.{1,1500}(?:\n|$)|.{1,1500}/gsu

/** A context in at most `characters`: all of it, or else the parts with most of the claim's rare words, in order. */
export function closestParts(claim: Claim, blocks: readonly string[], characters: number): string {
  if (sum(blocks.map(({ length }) => length + 1)) <= characters) return blocks.join('\n')
  const parts = blocks.flatMap((block) => block.match(PART) ?? [])
  const sought = 'statement' in claim ? [claim.statement] : [claim.question, ...claim.answers, ...(claim.cues ?? [])]
  const wording = new Wording(sentencesOf(sought.join('\n')), rarityIn(parts))
  const ranked = parts
    .map((text, place) => ({ text: `${text}…\n`, place, share: wording.shareIn([{ has: new Set(termsOf(text)) }]) }))
    .sort((a, b) => b.share - a.share || a.place - b.place)
  let room = characters
  const chosen = ranked.filter(({ text }) => {
    room -= text.length
    return room >= 0
  })
  return chosen
    .sort((a, b) => a.place - b.place)
    .map(({ text }) => text)
    .join('')
}
