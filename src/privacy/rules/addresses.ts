import querystring from 'node:querystring'
import { matchesOf } from '../../text/matches.js'
import type { Secret } from './secret.js'
import { isPlaceholder, looksRandom } from './values.js'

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
      rule: 'address',
      start: match.index - scheme.length,
      end: afterHost + rest.length,
      values: values.flatMap((value) => [value, querystring.unescape(value)]),
    }
  }
}
