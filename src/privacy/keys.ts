// The rules that know a secret by its own form: tokens and private keys.

import { matchesOf } from '../text/matches.js'
import { endingIn, isDummy, looksRandom, type Secret, type Span } from './secret.js'

/** Tokens known by their shape, which secretlint lacks or knows in part. Every length has a limit, which keeps the search linear. */
const SHAPES: Record<string, RegExp> = {
  age: /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  'api-key': /sk-(?=[\w-]{0,200}\d)(?:[a-z]{2,8}-[\w-]{32,400}|[A-Za-z\d]{32,400})/,
  atlassian: /AT[AC]TT3[\w=-]{100,400}/,
  bedrock: /(?:ABSK|bedrock-api-key-)[A-Za-z\d+/]{30,4000}={0,2}/,
  'chat-webhook':
    /https:\/\/(?:hooks\.slack\.com\/[a-z]{5,9}|discord(?:app)?\.com\/api\/webhooks)\/\w{2,41}\/[\w/-]{4,200}/,
  cloud:
    /(?:do[opr]_v1_|dapi|sbp_|nf[pcoub]_|dp\.(?:pt|st|sa|ct)\.(?:\w{2,35}\.)?)(?=[A-Za-z]{0,30}\d)[A-Za-z\d]{32,200}/,
  github: /gh[pousr]_\w{1,400}(?:\.[\w-]{10,4000}){2}|gh[pousr]_\w{36,400}|github_pat_\w{60,400}/,
  gitlab: /gl(?:pat|ptt|rt|dt|cbt|oas|soat|agent)-[\w-]{20,400}(?:\.\w{2}\.\w{7,12})?/,
  google:
    /AIza[\w-]{35}|GOCSPX-[\w-]{24,80}|(?:AQ\.(?![a-z_]{20})|ya29\.(?:[a-z]\.)?|1\/\/0(?=[\w-]{0,40}[A-Z]))[\w-]{20,4000}(?:\.[\w-]{20,4000}){0,4}/,
  jwt: /(?<!eyJ[\w-]{0,40})eyJ[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{20,2000}/,
  'model-provider': /(?:gsk_|xai-|hf_|r8_|pplx-|csk-|sk_)[A-Za-z\d]{34,400}|(?:nvapi-|lsv2_|pcsk_|tvly-)[\w-]{32,400}/,
  notion: /(?:ntn|secret)_(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{43,80}/,
  pypi: /pypi-(?:AgE|(?=[\w-]{0,40}[A-Z]))[\w-]{30,2000}/,
  registry: /(?:dckr_[po]at_|rubygems_)(?![a-z_-]{24})[\w-]{24,200}/,
  slack: /(?:xox[ces]|xoxe\.xox[bp])-[A-Za-z\d]{1,80}(?:-[A-Za-z\d]{1,200}){1,8}/,
  stripe: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20,400}/,
  telegram: /(?:bot)?\d{8,10}:AA[\w-]{33}/,
  tooling: /(?:sntry[su]_|glsa_|glc_|PMAK-|figd_|tskey-|sb_secret_|hv[sb]\.)(?=[\w-]{0,60}\d)[\w+/=-]{30,1000}/,
}

/** Stored hashes of redacted sessions rest on these being masked even as a manual's example. */
const ALWAYS_MASKED = /^(?:sk-(?:ant|proj|or)-|gsk_|xai-|hf_|AIza|[sr]k_live_|glpat-)/

const WORD_START = /(?<![A-Za-z\d])/
const ANY_SHAPE = Object.values(SHAPES).map(({ source }) => source)
const ANY_TOKEN = new RegExp(`${WORD_START.source}(?:${ANY_SHAPE.join('|')})`, 'g')

export function* tokens(text: string): Generator<Secret> {
  for (const match of matchesOf(text, ANY_TOKEN))
    if (!isDummy(match[0]) || ALWAYS_MASKED.test(match[0])) yield endingIn(match, match[0])
}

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

interface Stretch extends Span {
  text: string
}

/** Private keys, whole or with either end cut off, whatever a tool has put before each line. */
export function* privateKeys(text: string): Generator<Secret> {
  const markers = matchesOf(text, MARKER).map((match) => stretchOf(match, 0))
  let covered = 0
  for (const [index, marker] of markers.entries()) {
    if (marker.start < covered) continue
    const next = markers[index + 1]
    const secret = isEnd(marker) ? keyBefore(text, marker, covered) : keyAfter(text, marker, next)
    if (secret) yield secret
    covered = secret?.end ?? marker.end
  }
}

function keyAfter(text: string, begin: Stretch, next: Stretch | undefined): Secret | undefined {
  const lines = linesOf(text, begin.end, next?.start ?? text.length)
  const { pieces, linesRead } = keyIn(lines)
  const last = pieces.at(-1)
  const values = pieces.map((piece) => piece.text)
  const isNear = last && lines.length - linesRead <= MOST_OTHER_LINES
  if (next && isEnd(next) && (isNear || ANY_BODY.test(text.slice(begin.end, next.start))))
    return { start: begin.start, end: next.end, values }
  if (!last) return undefined
  const following = lines[linesRead]
  const short = following && SHORT_LINE.exec(following.text)
  const end = short ? stretchOf(short, following.start).end : last.end
  return { start: begin.start, end, values }
}

function keyBefore(text: string, end: Stretch, from: number): Secret | undefined {
  const { pieces } = keyIn(linesOf(text, from, end.start).reverse())
  if (pieces.length === 0) return undefined
  const start = pieces.reduce((first, piece) => Math.min(first, piece.start), end.start)
  return { start, end: end.end, values: pieces.map((piece) => piece.text) }
}

/** The key's own characters in the lines that lead away from a marker. */
function keyIn(lines: readonly Stretch[]): { pieces: Stretch[]; linesRead: number } {
  const pieces: Stretch[] = []
  let linesRead = 0
  for (const [index, line] of lines.entries()) {
    if (index - linesRead > (linesRead > 0 ? LONGEST_GAP : MOST_OTHER_LINES)) break
    for (const match of line.text.matchAll(FULL_LINE)) {
      if (!/^(?:MI|b3Bl|[^/]{60})/.test(match[0]) && !looksRandom(match[0])) continue
      pieces.push(stretchOf(match, line.start))
      linesRead = index + 1
    }
  }
  return { pieces, linesRead }
}

function linesOf(text: string, from: number, to: number): Stretch[] {
  return Array.from(text.slice(from, to).matchAll(/[^\r\n]+/g), (match) => stretchOf(match, from))
}

function stretchOf({ 0: text, index }: RegExpExecArray, offset: number): Stretch {
  return { text, start: offset + index, end: offset + index + text.length }
}

function isEnd(marker: Stretch): boolean {
  return /^-+ ?END/.test(marker.text)
}
