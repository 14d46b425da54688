/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { Section } from '../parts.js'

/** The page's script fills it in. */
export function ProbeGrid(): VNode {
  return (
    <Section
      title="Probes"
      caption="Kept, unclear and lost say whether the context still holds a detail, in any words. ✓ and ✗ say how the probe scored, with the cause of a miss. Open a probe to see its evidence, the closest passages and the summaries."
    >
      <noscript>The grid needs JavaScript. probes.csv has the same rows.</noscript>
      <div id="explorer" />
    </Section>
  )
}
