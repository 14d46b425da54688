import { holds, toLiteral } from '../../../scoring/context/retention.js'
import { memoize, unique } from '../../../support/collections.js'
import { normalise, words } from '../../../text/normalise.js'
import { STOP_WORDS } from '../../../text/stop-words.js'
import type { SessionIndex, SessionItem } from '../../session-index.js'
import type { Fact } from './fact.js'

const MOST_CUES = 4
const PLAIN_WORD = /(?:^\p{L}|(?<=[\s("])\p{Ll})\p{Ll}{3,}(?![^\s,:)"])|[\p{sc=Han}\p{sc=Katakana}ー]{2,}/gu
/** Words that stand near anything, and so tie a value to nothing. */
const FILLER =
  /^(?:\w{3,}ly|(?:add|use|need|make|take|get|keep|call|work|want|come|give|return|update|create|change)(?:s|d|ed)?|using|going|still|even|already|instead|within|without|every|another|though|anyway|things?|first|next|last|like|since|says?)$/
const COMPOUND = /\w[/.-]\w/

/**
 * Gives a statement's cues: its subject's rarest plain words that stand near the value. Any one of them will do, so
 * that a paraphrase can earn the probe.
 */
export function cueChooser(index: SessionIndex): (statement: Fact) => string[] {
  const partsOf = memoize(
    (item: SessionItem) =>
      new Set(
        words(
          item.text
            .split(/\s+/)
            .filter((token) => COMPOUND.test(token))
            .join(' '),
        ),
      ),
  )
  const allParts = new Set(index.items.flatMap((item) => [...partsOf(item)]))
  const uses = (word: string): number => index.mentions(normalise(word)).length

  return ({ item, value, subject }) => {
    const key = normalise(value)
    // In a bare list the value stands among the paths that came with it, so no part of those can be a cue.
    const listed = [item, index.mentions(key)[0] ?? item].map(partsOf)
    const usable = unique((subject.match(PLAIN_WORD) ?? []).map((word) => word.toLowerCase()))
      .filter((word) => !STOP_WORDS.has(word) && !FILLER.test(word) && !key.includes(normalise(word)))
      .filter((word) => !listed.some((parts) => parts.has(word)) && holds(index.said(item), toLiteral([value], [word])))
      .sort((a, b) => uses(a) - uses(b))
    const safest = usable.filter((word) => !allParts.has(word))
    return (safest.length >= 2 ? safest : usable).slice(0, MOST_CUES)
  }
}
