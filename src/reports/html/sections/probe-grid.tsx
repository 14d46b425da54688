/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { Section } from '../parts.js'

/** The page's script fills it in. */
export function ProbeGrid({ isComparison }: { isComparison?: boolean }): VNode {
  const counted = isComparison
    ? ' The largest fall comes first. Where the fate counts, unclear passes only if a sentence of the summary comes near.'
    : ''
  return (
    <Section
      title="Probes"
      caption={`Kept, unclear and lost say whether the context still holds a detail, in any words. ✓ and ✗ say how the probe scored, with the cause of a miss. Open a probe to see its evidence, the closest passages and the summaries.${counted}`}
    >
      <noscript>The grid needs JavaScript. probes.csv has the same rows.</noscript>
      <div id="explorer" />
    </Section>
  )
}
