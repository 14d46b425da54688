/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { mean, unique } from '../../support/collections.js'
import { count, plural, share } from '../../text/figures.js'
import { shellWord } from '../../text/shell-word.js'
import { Quoted } from '../render/elements.js'
import { NO_PROBE } from './address.js'
import type { PageState } from './find-probes.js'
import type { Column, ProbeTable, Result, ShownProbe, TextPlace } from './probe-data.js'

/** Open while the address names a probe. Its head stays put, and the rest scrolls under it. */
export function ProbeDialog({ probe, ...state }: PageState & { probe?: ShownProbe }): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const pressed = useRef<EventTarget | null>(null)
  const { table, selection, address } = state
  const focus = table.isComparison
    ? undefined
    : (selection.shown.find(({ name }) => name === address.focus) ?? selection.chosen)
  const strategies = table.isComparison ? 'Before and after' : (focus?.name ?? 'All strategies')
  const close = (): void => state.go(NO_PROBE)
  useLayoutEffect(() => {
    if (!probe) return dialog.current?.close()
    if (!dialog.current?.open) dialog.current?.showModal()
    for (const text of dialog.current?.querySelectorAll('pre') ?? [])
      text.scrollTop = (text.querySelector('mark')?.offsetTop ?? 0) - text.clientHeight / 2
  }, [probe])

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes it too.
    <dialog
      ref={dialog}
      aria-labelledby="probe-title"
      onClose={() => probe && !dialog.current?.open && close()}
      // A selection that is dragged out of the dialog also ends in a click on the backdrop.
      onPointerDown={({ target }) => (pressed.current = target)}
      onClick={({ target }) => target === dialog.current && pressed.current === target && close()}
    >
      {probe && (
        <>
          <div class="head">
            <div>
              <h2 id="probe-title">{table.texts[probe.title] || '(no question)'}</h2>
              <p class="soft">{`${strategies} · ${table.views[selection.view]?.name}`}</p>
            </div>
            <button type="button" onClick={close}>
              Close
            </button>
            <CopyButton label="Copy link" text={location.href} />
          </div>
          <ProbeDetail key={JSON.stringify([probe.session, probe.id])} {...state} probe={probe} focus={focus} />
        </>
      )}
    </dialog>
  )
}

/** The evidence for one probe, and what became of it in each column that is shown. */
function ProbeDetail({ table, selection, probe, focus }: PageState & { probe: ShownProbe; focus?: Column }): VNode {
  const { session, id, kind, turn, age, answers, stale, evidence, use, query } = probe
  const marks = probe.isStatement ? [table.texts[probe.title] ?? ''] : answers
  const quote = (title: string, text: TextPlace): VNode => (
    <Quoted title={title} text={table.texts[text] ?? ''} marks={marks} />
  )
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
              <b>{name}</b> <OutcomeBadge repeats={of(probe)} />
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
      {evidence.map((item) => quote(`Evidence, in turn ${item.turn + 1} · ${item.id}`, item.text))}
      {use && quote(`Used later, in turn ${use.turn + 1} · ${use.id}`, use.text)}
      {query !== undefined && (
        <details>
          <summary>The query that the strategies were given</summary>
          {quote('', query)}
        </details>
      )}
      <div class="beside">
        {cards
          .sort((a, b) => a.rank - b.rank)
          .map(({ name, result }) => (
            <Card {...{ name, result, quote }} texts={table.texts} />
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

interface CardProps {
  name: string
  result: Result
  texts: readonly string[]
  quote(title: string, text: TextPlace): VNode
}

function Card({ name, result, texts, quote }: CardProps): VNode {
  const { detail, passage, reply, summary, blamed, tokens } = result
  return (
    <article class="result">
      <h3>
        {name}: <OutcomeBadge repeats={[result]} />
        {tokens !== undefined && <small>{` · ${count(tokens)} tokens of context`}</small>}
      </h3>
      {detail !== undefined && <p>{texts[detail]}</p>}
      {passage !== undefined && quote('Closest passage', passage)}
      {reply !== undefined && quote('Reply', reply)}
      {summary === null && (
        <p class="soft">
          Its summary did not fit in this file. <code>explain --context</code> prints it.
        </p>
      )}
      {typeof summary === 'number' && quote(blamed ? `Summary ${blamed}, which left it out` : 'The summary', summary)}
    </article>
  )
}

const BADGES: Record<string, string> = {
  kept: 'kept',
  answered: 'kept',
  unclear: 'unclear',
  lost: 'lost',
  missed: 'lost',
}

/** A probe's outcome in one column, and its cause. Only repeats that differ make more than one. */
export function OutcomeBadge({ repeats }: { repeats: readonly Result[] }): VNode {
  const score = mean(repeats.map((one) => one.score))
  const causes = unique(repeats.flatMap(({ cause }) => cause ?? []))
  const aside = [...causes, ...(score && score < 1 ? [share(score)] : [])].join(', ')
  return (
    <span class="outcome">
      {unique(repeats.map(({ outcome }) => outcome)).map((name) => [
        <span class={BADGES[name] ? `fate ${BADGES[name]}` : 'soft'}>{name}</span>,
        ' ',
      ])}
      {repeats.length === 0 ? '–' : aside && <span class="soft">{aside}</span>}
    </span>
  )
}

function CopyButton({ label, text }: { label: string; text: string }): VNode {
  const [news, setNews] = useState<string>()
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text)
      setNews('Copied')
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      prompt('Copy this:', text)
    }
  }
  return (
    <button type="button" aria-live="polite" onClick={copy} onBlur={() => setNews(undefined)}>
      {news ?? label}
    </button>
  )
}

/** One command for each run behind the columns. It names a strategy where one is in focus, or is all there is. */
function explainCommands(
  { program, isComparison }: ProbeTable,
  { session, id }: ShownProbe,
  columns: readonly Column[],
  focus?: Column,
): string[] {
  const commands = (focus ? [focus] : columns).flatMap(({ source }) => {
    if (!source) return []
    const flags = [...(focus || isComparison ? ['--strategy', source.strategy] : []), '--window', source.window]
    const operands = [located(source.dir), session, id]
    const words = operands.some((word) => word.startsWith('-'))
      ? [...flags, '--', ...operands]
      : [...operands, ...flags]
    return [...program, 'explain', ...words].map(shellWord).join(' ')
  })
  return unique(commands)
}

/** A page on disk knows where it lies, so its command runs from any folder, also after the run was moved. */
function located(dir: string): string {
  if (location.protocol !== 'file:') return dir
  const { pathname } = new URL(`${dir.split('/').map(encodeURIComponent).join('/')}/`, location.href)
  return decodeURIComponent(pathname)
    .replace(/^\/(?=[a-z]:)/i, '')
    .replace(/(?<=.)\/$/, '')
}
