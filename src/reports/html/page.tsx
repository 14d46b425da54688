/** @jsxRuntime automatic @jsxImportSource preact */
import { createHash } from 'node:crypto'
import type { VNode } from 'preact'
import { renderToString } from 'preact-render-to-string'
import { plainText } from '../../text/plain-text.js'
import { type GridSource, probeTable } from './grid/probe-table.js'
import { scriptJson } from './grid/text-pool.js'
import { pageScript } from './page-script.js'
import { STYLES } from './styles.js'

/** With room to spare under 10 MB. */
export const MOST_BYTES = 9_500_000

interface Extras {
  grid?: GridSource
  /** Beside those that every page has. */
  styles?: string
}

/** One file that needs no other. The probes get whatever room the rest of the page leaves. */
export async function page(title: string, content: VNode, { grid, styles: own = '' }: Extras): Promise<string> {
  const styles = STYLES + own
  const body = plainText(renderToString(<main>{content}</main>))
  const table = grid && (await probeTable(grid, MOST_BYTES - Buffer.byteLength(body)))
  const script = table ? await pageScript() : ''
  const policy = `default-src 'none'; script-src ${pinned(script)}; style-src ${pinned(styles)}; base-uri 'none'; form-action 'none'`
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${renderToString(<title>{title}</title>)}
<style>${styles}</style>
</head>
<body>
${body}
${table ? `<script type="application/json" id="probe-table">${scriptJson(table)}</script>` : ''}
${table ? `<script type="module">${script}</script>` : ''}
</body>
</html>
`
}

function pinned(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`
}
