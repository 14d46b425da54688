/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { inView, Section } from '../parts.js'

interface ProbeGridProps {
  heads: readonly { view: number; head: VNode | string }[]
  /** The name of the filter for probes on which the columns differ. */
  disputed: string
  startDisputed?: boolean
}

/** The page's script fills it in. */
export function ProbeGrid({ heads, disputed, startDisputed }: ProbeGridProps): VNode {
  return (
    <Section
      title="Probes"
      caption="Open one to see its evidence, the summaries and the replies. Cells with no ✓ or ✗ do not count toward fidelity."
    >
      <noscript>The grid needs JavaScript. probes.csv has the same rows.</noscript>
      <p id="left-out" class="notes" hidden />
      <div id="filters" class="controls">
        <input id="search" type="search" aria-label="Search" placeholder="Search questions and evidence" />
        <select id="kind" aria-label="Kind">
          <option>Any kind</option>
        </select>
        <select id="outcome" aria-label="Outcome">
          <option>Any outcome</option>
        </select>
        <label>
          <input id="disputed" type="checkbox" checked={startDisputed} /> {disputed}
        </label>
      </div>
      <div class="scroll">
        <table id="grid">
          <thead>
            <tr>
              <th scope="col">Question</th>
              {heads.map(({ view, head }) => (
                <th scope="col" {...inView(view)}>
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody id="rows" />
        </table>
      </div>
      <div class="controls pager">
        <span id="count" role="status" />
        <button id="previous" type="button">
          Previous
        </button>
        <button id="next" type="button">
          Next
        </button>
      </div>
      <dialog id="probe" aria-label="Probe">
        <form method="dialog">
          <button type="submit">Close</button>
        </form>
        <div id="detail" />
      </dialog>
    </Section>
  )
}
