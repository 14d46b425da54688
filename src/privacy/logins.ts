import querystring from 'node:querystring'
import { matchesOf } from '../text/matches.js'
import { endingIn, isPlaceholder, looksRandom, type Secret } from './secret.js'

const isMoreThanWords = (value: string): boolean => /\d|=$/.test(value) || looksRandom(value)

/** Where headers and well-known commands take a credential. It is the group that each pattern ends with. */
const PLACES: { pattern: RegExp; accepts?: (value: string) => boolean }[] = [
  {
    pattern: /authorization["'\]]{0,2} {0,4}[:=,]>?\s{0,4}["'`]?(?:[a-z-]{3,12} {1,4})?([\w+/.~:|-]{8,8000}={0,2})/gi,
    accepts: isMoreThanWords,
  },
  { pattern: /authorization["']?: {0,4}["']?(?:bearer|basic|token) ([a-z\d+/]{16,8000}={0,2})/gi },
  { pattern: /bearer {1,4}([\w+/.~|-]{16,8000}={0,2})/gi, accepts: looksRandom },
  {
    pattern: /cookie["']?: ["']?((?:[\w.-]{1,60}=[^\s;"']{0,4000}(?:; ?(?=[\w.-]{1,60}=))?){1,40})/gi,
    accepts: (cookies) => cookies.split(/[;=]/).some((part) => looksRandom(part)),
  },
  {
    pattern: /[?&](?:sig|key|X-(?:Amz|Goog)-Signature)=([\w%+/-]{24,1000})/g,
    accepts: looksRandom,
  },
  { pattern: /secret_?access_?key["']?\s{0,4}[:= ]\s{0,4}["']?([A-Za-z\d/+]{40})(?![A-Za-z\d/+])/gi },
  {
    pattern:
      /\bpass(?:word|phrase)(?: (?:for|of|to) [^\n.:]{1,40}?)? (?:is|was)(?: now)?:? ["'`*]{0,2}([^\s"'`*]{5,256}[^\s"'`*.,;)])/gi,
    accepts: (value) =>
      /\p{L}/u.test(value) && /\d/.test(value) && !/^(?:\d+-[a-z]+|[a-z-]+\d*-[a-z]+ed)$/i.test(value),
  },
  { pattern: /\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]?["']?[^\s:]{1,100}:([^\s"']{4,256})/g },
  { pattern: /\b(?:mysql[a-z]{0,5}|mariadb) (?:[^\n|;]{0,200}? )?-p["']?([^\s"']{4,256})/g },
  { pattern: /\b(?:sshpass|docker login|mongosh) (?:[^\n|;]{0,200}? )??-p ?["']?([^\s"']{4,256})/g },
  { pattern: /\bredis-cli (?:[^\n|;]{0,200}? )?-a ["']?([^\s"']{4,256})/g },
  { pattern: /\b(?:identified by|(?:with|encrypted|login|user \w{1,60}) password) '([^\s']{4,256})/gi },
  { pattern: /\bmachine \S{1,200}\s{1,20}login \S{1,100}\s{1,20}password (\S{4,256})/g },
  { pattern: /\w:([^\s:"'@]{4,256})(?=@tcp\()/g },
]

/** Most texts have none of these words, and one search for them is quicker than one for each place. */
const CUE =
  /authorization|bearer|cookie|[?&](?:sig|key|x-)|secret|pass|curl|mysql|mariadb|login|mongosh|redis-cli|identified|@tcp/i

export function* logins(text: string): Generator<Secret> {
  if (!CUE.test(text)) return
  for (const { pattern, accepts } of PLACES) {
    for (const match of matchesOf(text, pattern)) {
      const [, value = ''] = match
      if (!isPlaceholder(value) && (accepts?.(value) ?? true)) yield endingIn(match, value)
    }
  }
}

const USER = /(?<user>[^\s:/"'`<>]{0,256})/
/** People leave `@` and `/` unescaped in a password. Digits and a slash are a port and a path. */
const PASSWORD = /(?::(?!\d{1,5}[/,;])(?<password>[^\s"`@]{1,256}?(?:@[^\s"'`@/,?]{0,64}){0,3}))?/
const HOST = /@(?<host>[\w.%[\]${}-]{1,256})/
const WITH_LOGIN = new RegExp(`://${USER.source}${PASSWORD.source}${HOST.source}`, 'g')
const SCHEME = /(?:jdbc:)?[a-z][a-z\d+]{0,30}$/i
const REST = /^[^\s"'`<>()]*[\w/]/
const SHORTEST_PASSWORD = 4

/** Addresses of any scheme that hold a login. A web address keeps its path, and any other goes as a whole. */
export function* addresses(text: string): Generator<Secret> {
  for (const match of matchesOf(text, WITH_LOGIN)) {
    const { user = '', password = '' } = match.groups ?? {}
    const isPassword = password.length >= SHORTEST_PASSWORD && !isPlaceholder(password) && !password.includes('://')
    // Git hosts take a token in the place of the user.
    const isToken = password === 'x-oauth-basic' ? !isPlaceholder(user) : user.length >= 20 && looksRandom(user)
    if (!isPassword && !isToken) continue

    const scheme = SCHEME.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? ''
    const afterHost = match.index + match[0].length
    const rest = /^(?:http|ftp)/i.test(scheme) ? '' : (REST.exec(text.slice(afterHost, afterHost + 600))?.[0] ?? '')
    const values = [isToken ? user : '', isPassword && password !== 'x-oauth-basic' ? password : ''].filter(Boolean)
    yield {
      isAddress: true,
      start: match.index - scheme.length,
      end: afterHost + rest.length,
      values: values.flatMap((value) => [value, querystring.unescape(value)]),
    }
  }
}
