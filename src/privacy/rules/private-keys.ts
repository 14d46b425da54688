import { matchesOf } from '../../text/matches.js'
import type { Secret, Span } from './secret.js'
import { looksRandom } from './values.js'

/** The first and last lines of PEM, OpenSSH, PGP, SSH2 and OpenVPN keys, and the start of PuTTY's. */
const MARKER =
  /-{4,5} ?(?:BEGIN|END) ?(?:[A-Z\d ]{0,24}(?:PRIVATE|SECRET) KEY(?: BLOCK)?|OpenVPN Static key V1) ?-{4,5}|Private-Lines: \d/g
const FULL_LINE = /[A-Za-z\d+/]{32,8000}={0,2}/g
/** A key's last line is short, and so is one that was cut. */
const SHORT_LINE = /(?<![A-Za-z\d+/])(?=[A-Za-z\d+/]{1,31}[A-Z\d+=])[A-Za-z\d+/]{2,31}={0,2}(?=[\s"',.…]{0,8}$)/
/** Lines that may stand between a marker and the key: headers, a blank line, a checksum, a tool's remark. */
const MOST_OTHER_LINES = 6
/** Within the key, a longer gap means that it was cut off and something else has begun. */
const LONGEST_GAP = 2
/** Between both markers, this much is taken for a key however regular it looks. */
const ANY_BODY = /^[\w\s+/=\\→|:,-]{100,10000}$/

interface Piece extends Span {
  text: string
}

/** Private keys, whole or with either end cut off, whatever a tool has put before each line. */
export function* privateKeys(text: string): Generator<Secret> {
  const markers = matchesOf(text, MARKER).map((match) => pieceOf(match, 0))
  let covered = 0
  for (const [index, marker] of markers.entries()) {
    if (marker.start < covered) continue
    const next = markers[index + 1]
    const secret = isEnd(marker) ? keyBefore(text, marker, covered) : keyAfter(text, marker, next)
    if (secret) yield secret
    covered = secret?.end ?? marker.end
  }
}

function keyAfter(text: string, begin: Piece, next: Piece | undefined): Secret | undefined {
  const lines = linesOf(text, begin.end, next?.start ?? text.length)
  const { pieces, linesRead } = keyIn(lines)
  const last = pieces.at(-1)
  const values = pieces.map((piece) => piece.text)
  const isNear = last && lines.length - linesRead <= MOST_OTHER_LINES
  if (next && isEnd(next) && (isNear || ANY_BODY.test(text.slice(begin.end, next.start))))
    return { rule: 'privatekey', start: begin.start, end: next.end, values }
  if (!last) return undefined
  const following = lines[linesRead]
  const short = following && SHORT_LINE.exec(following.text)
  const end = short ? pieceOf(short, following.start).end : last.end
  return { rule: 'privatekey', start: begin.start, end, values }
}

function keyBefore(text: string, end: Piece, from: number): Secret | undefined {
  const { pieces } = keyIn(linesOf(text, from, end.start).reverse())
  if (pieces.length === 0) return undefined
  const start = pieces.reduce((first, piece) => Math.min(first, piece.start), end.start)
  return { rule: 'privatekey', start, end: end.end, values: pieces.map((piece) => piece.text) }
}

/** The key's own characters in the lines that lead away from a marker. */
function keyIn(lines: readonly Piece[]): { pieces: Piece[]; linesRead: number } {
  const pieces: Piece[] = []
  let linesRead = 0
  for (const [index, line] of lines.entries()) {
    if (index - linesRead > (linesRead > 0 ? LONGEST_GAP : MOST_OTHER_LINES)) break
    for (const match of line.text.matchAll(FULL_LINE)) {
      if (!/^(?:MI|b3Bl|[^/]{60})/.test(match[0]) && !looksRandom(match[0])) continue
      pieces.push(pieceOf(match, line.start))
      linesRead = index + 1
    }
  }
  return { pieces, linesRead }
}

function linesOf(text: string, from: number, to: number): Piece[] {
  return Array.from(text.slice(from, to).matchAll(/[^\r\n]+/g), (match) => pieceOf(match, from))
}

function pieceOf({ 0: text, index }: RegExpExecArray, offset: number): Piece {
  return { text, start: offset + index, end: offset + index + text.length }
}

function isEnd(marker: Piece): boolean {
  return /^-+ ?END/.test(marker.text)
}
