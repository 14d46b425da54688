/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { isMiss } from '../../../store/records.js'
import { unique } from '../../../support/collections.js'
import { share } from '../../../text/figures.js'
import { FATE_LOOKS } from '../fate-looks.js'
import { meanValue } from './outcomes.js'
import type { Result } from './table-data.js'

/** The fate, and then how the repeats scored. The two can differ: a paraphrase is kept, and a literal miss. */
export function Outcome({ repeats, texts }: { repeats: readonly Result[]; texts: readonly string[] }): VNode {
  const value = meanValue(repeats)
  const fates = FATE_LOOKS.filter(({ fate }) => repeats.some((one) => one.fate === fate))
  const words = unique(repeats.flatMap(({ word = -1 }) => texts[word] ?? [])).join(', ')
  const [tone, sign] = value === undefined ? ['soft', ''] : isMiss(value) ? ['bad', '✗\u00a0'] : ['good', '✓\u00a0']
  const figure = value === undefined || value % 1 === 0 ? '' : ` ${share(value)}`
  return (
    <span class="outcome">
      {fates.map(({ fate }) => [<span class={`fate ${fate}`}>{fate}</span>, ' '])}
      {(words || fates.length === 0) && <span class={tone}>{`${sign}${words || '–'}${figure}`}</span>}
    </span>
  )
}
