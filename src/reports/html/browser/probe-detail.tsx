/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { count, plural } from '../../../text/figures.js'
import { CopyButton } from './copy-button.js'
import { explainCommands } from './explain-commands.js'
import { Outcome } from './outcome.js'
import type { PageState } from './page-state.js'
import type { Entry, Result, Text } from './table-data.js'

interface Quoting {
  texts: readonly string[]
  probe: Entry
}

/** The evidence for one probe, and what became of it in each column that is shown. */
export function ProbeDetail({ table, address, selection, probe }: PageState & { probe: Entry }): VNode {
  const { session, id, kind, turn, age, answers, stale, evidence, use, query } = probe
  const quoting = { texts: table.texts, probe }
  const focus = table.isComparison
    ? undefined
    : (selection.shown.find(({ name }) => name === address.focus) ?? selection.chosen)
  const cards = selection.shown.flatMap((column) =>
    column.of(probe).map((result, repeat, { length }) => ({
      name: length > 1 ? `${column.name}, repeat ${repeat + 1}` : column.name,
      // Cards with summaries are long, and stand side by side.
      rank: table.isComparison ? repeat : column === focus ? -1 : Number(result.summary === undefined),
      result,
    })),
  )
  const since = age === undefined ? '' : ` · evidence ${plural(age, 'turn')} old`
  return (
    <div class="detail">
      <p class="caption">{`${session} · ${id} · ${kind} · asked after turn ${turn + 1}${since}`}</p>
      {!table.isComparison && (
        <ul class="outcomes">
          {selection.shown.map(({ name, of }) => (
            <li>
              <b>{name}</b> <Outcome repeats={of(probe)} texts={table.texts} />
            </li>
          ))}
        </ul>
      )}
      {!probe.isStatement && (
        <p>
          {use ? 'The agent went on to use' : 'Expected'}:{' '}
          <strong>{answers.join(' | ') || 'that the history does not say'}</strong>
        </p>
      )}
      {!!stale?.length && <p class="soft">Not: {stale.join(' | ')}</p>}
      {evidence.map((item) => (
        <Quoted {...quoting} title={`Evidence, in turn ${item.turn + 1} · ${item.id}`} text={item.text} />
      ))}
      {use && <Quoted {...quoting} title={`Used later, in turn ${use.turn + 1} · ${use.id}`} text={use.text} />}
      {query !== undefined && (
        <details>
          <summary>The query that the strategies were given</summary>
          <Quoted {...quoting} title="" text={query} />
        </details>
      )}
      <div class="pair">
        {cards
          .sort((a, b) => a.rank - b.rank)
          .map(({ name, result }) => (
            <Card {...quoting} name={name} result={result} />
          ))}
      </div>
      <h3>In a terminal</h3>
      {explainCommands(table, probe, selection.columns, focus).map((command) => (
        <div class="command">
          <code>{command}</code>
          <CopyButton label="Copy command" text={command} />
        </div>
      ))}
      <p class="caption">
        Add <code>--context</code> after <code>explain</code> for all that the model was sent. On another machine, begin
        with <code>npx bothways explain</code>.
      </p>
    </div>
  )
}

function Card({ name, result, ...quoting }: Quoting & { name: string; result: Result }): VNode {
  const { value, detail, unprompted, passage, reply, summary, blamed, tokens } = result
  const summaryTitle = blamed ? `Summary ${blamed}, which left it out` : 'The summary in the context'
  return (
    <article class="result">
      <h3>
        {name}: <Outcome repeats={[result]} texts={quoting.texts} />
        {tokens !== undefined && <small>{` · ${count(tokens)} tokens of context`}</small>}
      </h3>
      {detail !== undefined && <p>{quoting.texts[detail]}</p>}
      {value !== undefined && unprompted === false && (
        <p>Unprompted, with the session’s own query in place of the question, it is not retained.</p>
      )}
      {passage !== undefined && <Quoted {...quoting} title="Closest passage" text={passage} />}
      {reply !== undefined && <Quoted {...quoting} title="Reply" text={reply} />}
      {summary === null && (
        <p class="soft">
          Its summary did not fit in this file. <code>explain --context</code> prints it.
        </p>
      )}
      {typeof summary === 'number' && <Quoted {...quoting} title={summaryTitle} text={summary} />}
    </article>
  )
}

/** Recorded text, with the answer marked. */
function Quoted({ texts, probe, title, text }: Quoting & { title: string; text: Text }): VNode {
  const spellings = (probe.isStatement ? [texts[probe.title] ?? ''] : probe.answers)
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((answer) => answer.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const parts = (texts[text] ?? '').trim().split(new RegExp(`(?<!\\w)(${spellings.join('|') || '(?!)'})(?!\\w)`, 'i'))
  return (
    <figure>
      <figcaption>{title}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: What may scroll has to be within reach of the keyboard. */}
      <pre tabIndex={0}>{parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part))}</pre>
    </figure>
  )
}
