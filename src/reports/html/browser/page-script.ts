import { element } from './element.js'
import { probeDetail } from './probe-detail.js'
import { startPage } from './start-page.js'

/**
 * The source of the page's script. The functions in this folder reach the browser as text, so each may use only its
 * arguments and the browser's globals.
 */
export function pageScript(): string {
  // tsx wraps inner functions in calls to `__name`. Browsers hash a script after turning CRLF into LF.
  return `const __name = (named) => named;\n(${startPage})(${element}, ${probeDetail})`.replaceAll('\r\n', '\n')
}
