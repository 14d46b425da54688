/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { modelUsage } from '../../../scoring/summarize-run.js'
import type { Run } from '../../../store/load-run.js'
import { count, dollars, plural } from '../../../text/figures.js'
import { excerpt } from '../excerpt.js'
import { Notes, Section } from '../parts.js'

export function Settings({ run }: { run: Run }): VNode {
  const { settings, dataHash, createdAt } = run.manifest
  const facts = [
    ['Begun', createdAt],
    ['Summarizer', settings.summarizer],
    ['Reader', settings.reader ?? 'none'],
    ['Judges', settings.judges.join(', ') || 'none'],
    ['Output reserve', plural(settings.outputReserve, 'token')],
    ['Repeats', count(settings.repeats)],
    ['Data hash', dataHash.slice(0, 12)],
    ...modelUsage(run).map(({ role, model, used, paid }) => [
      `Price of the ${role}`,
      `${model}: ${plural(used.calls, 'call')}, ${dollars(used.usd)}; this run sent ${count(paid.calls)} and paid ${dollars(paid.usd)}`,
    ]),
  ]
  return (
    <Section title="Settings" caption="run.json has them all.">
      <dl>
        {facts.map(([name, value]) => (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
      </dl>
      <details>
        <summary>The compaction prompt</summary>
        <Prompt run={run} />
      </details>
      <Notes title="Warnings" notes={run.warnings} />
    </Section>
  )
}

export function Prompt({ run }: { run: Run }): VNode {
  return <pre>{excerpt(run.manifest.prompt, 20_000)}</pre>
}
