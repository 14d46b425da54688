/** @jsxRuntime automatic @jsxImportSource preact */
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { ComponentChildren, VNode } from 'preact'
import { renderToString } from 'preact-render-to-string'
import { packagePath } from '../../support/this-package.js'
import { excerptAround, plainText } from '../../text/plain-text.js'
import { scriptJson } from '../browser/probe-data.js'
import { ChartFigure, RangeMark } from './charts.js'
import {
  blocksOf,
  type Choice,
  type Document,
  type DocumentBlock,
  type Phrase,
  type Section,
  type Span,
  type Table,
  wordsOf,
} from './document.js'
import { Quoted, SeriesName } from './elements.js'
import { SHADES, STYLES } from './styles.js'

/** With room to spare under 10 MB. */
export const MOST_BYTES = 9_500_000
const MOST_NOTES = 20
const LONGEST_NOTE = 1000

/** One file that opens from disk and needs no other. It has a script only if it has the explorer. */
export async function toHtml(title: string, document: Document): Promise<string> {
  const explorer = everyBlock(document).find((block) => typeof block === 'object' && 'explorer' in block)
  const body = plainText(renderToString(<main>{draw(document, { page: document, depth: 0 })}</main>))
  const table = await explorer?.explorer(MOST_BYTES - Buffer.byteLength(body))
  // The build makes this one script of the code in browser/.
  const script = table ? await readFile(packagePath('dist/browser.js'), 'utf8') : ''
  const pinned = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`
  const policy = `default-src 'none'; script-src ${pinned(script)}; style-src ${pinned(STYLES)}; base-uri 'none'; form-action 'none'`
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${renderToString(<title>{title}</title>)}
<style>${STYLES}</style>
</head>
<body>
${body}
${table ? `<script type="application/json" id="probe-table">${scriptJson(table)}</script>` : ''}
${table ? `<script type="module">${script}</script>` : ''}
</body>
</html>
`
}

/** Where in the page a block stands. */
interface Place {
  page: Document
  /** How many sections are around it. */
  depth: number
  /** The option of a choice that it belongs to. */
  option?: Document
}

function draw(document: Document, place: Place): ComponentChildren {
  return blocksOf(document).map((block) => drawBlock(block, place))
}

function drawBlock(block: DocumentBlock, place: Place): ComponentChildren {
  if (typeof block === 'string' || 'text' in block) return <p>{drawPhrase(block)}</p>
  if ('verdict' in block) return <h1 class={block.tone}>{drawProse(block.verdict)}</h1>
  if ('lines' in block) return block.lines.map((line) => <p>{drawPhrase(line)}</p>)
  if ('list' in block) return drawList(block.list)
  if ('rows' in block) return drawTable(block)
  if ('section' in block) return drawSection(block, place)
  if ('choose' in block) return drawChoice(block, place)
  if ('chart' in block) return <ChartFigure chart={block.chart} />
  if ('quote' in block)
    return <Quoted title={block.title && drawPhrase(block.title)} text={block.quote} marks={block.marks} />
  if ('index' in block) return <nav aria-label="Sections">{sectionsOf(place.page, place.option).map(linkTo)}</nav>
  if ('notes' in block) {
    const shown = block.notes.slice(0, MOST_NOTES).map((note) => excerptAround(note, LONGEST_NOTE))
    if (block.notes.length > MOST_NOTES) shown.push(`And ${block.notes.length - MOST_NOTES} more.`)
    return (
      <aside class="notes">
        <h2>{block.title ?? 'Notes'}</h2>
        {drawList(shown)}
      </aside>
    )
  }
  if ('fields' in block)
    return <dl>{block.fields.map(([name, value]) => [<dt>{name}</dt>, <dd>{drawBlock(value, place)}</dd>])}</dl>
  if ('lead' in block) {
    return (
      <article id={block.id}>
        <p>{drawPhrase(block.lead)}</p>
        {draw(block.indented, place)}
      </article>
    )
  }
  if ('fold' in block) {
    return (
      <details>
        <summary>{block.fold}</summary>
        {draw(block.body, place)}
      </details>
    )
  }
  if ('beside' in block) {
    const parts = block.beside.filter((part) => blocksOf(part).length > 0)
    return (
      <div class="beside">
        {parts.map((part) => (
          <div>{draw(part, place)}</div>
        ))}
      </div>
    )
  }
  return [<noscript>The grid needs JavaScript. probes.csv has the same rows.</noscript>, <div id="explorer" />]
}

function drawList(items: readonly Phrase[]): VNode {
  return (
    <ul>
      {items.map((item) => (
        <li>{drawPhrase(item)}</li>
      ))}
    </ul>
  )
}

function drawSection(section: Section, place: Place): VNode {
  const Heading = place.depth === 0 ? 'h2' : 'h3'
  // Each option of a choice has its sections under the same names, so there the script finds the one that is shown.
  return (
    <section id={place.option ? undefined : anchorOf(section)} data-section={anchorOf(section)}>
      <Heading>{linkTo(section)}</Heading>
      {section.caption && <p class="caption">{drawProse(section.caption)}</p>}
      {draw(section.body, { ...place, depth: place.depth + 1 })}
    </section>
  )
}

function anchorOf({ id, section }: Section): string {
  return id ?? section.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')
}

function linkTo(section: Section): VNode {
  return (
    <a href={`#${anchorOf(section)}`} data-to={anchorOf(section)}>
      {section.section}
    </a>
  )
}

/** The outermost sections. Of a choice, those of this option, or else of the first. */
function sectionsOf(document: Document, option?: Document): Section[] {
  return blocksOf(document).flatMap((block) => {
    if (typeof block === 'string') return []
    if ('section' in block) return block
    if ('beside' in block) return sectionsOf(block.beside.flat(), option)
    if (!('options' in block)) return []
    return sectionsOf((block.options.find(({ body }) => body === option) ?? block.options[0])?.body ?? [])
  })
}

function everyBlock(document: Document): DocumentBlock[] {
  return blocksOf(document).flatMap((block) =>
    typeof block === 'object' && 'body' in block ? everyBlock(block.body) : block,
  )
}

function drawChoice({ choose, label, options }: Choice, place: Place): VNode {
  const radios = (
    <div class="views controls" role="radiogroup" aria-label={label}>
      <strong>{label}</strong>
      {options.map(({ id, name }, index) => (
        <label>
          <input type="radio" name={choose} value={id} checked={index === 0} autocomplete="off" /> {name}
        </label>
      ))}
    </div>
  )
  const menu = (
    <label class="controls">
      {label}
      <select name={choose} autocomplete="off">
        {options.map(({ id, name }) => (
          <option value={id}>{name}</option>
        ))}
      </select>
    </label>
  )
  return (
    <div data-choice={choose}>
      {choose === 'view' ? options.length > 1 && radios : menu}
      {options.map(({ id, body }, index) => (
        <div data-option={id} hidden={index > 0}>
          {draw(body, { ...place, option: body })}
        </div>
      ))}
    </div>
  )
}

function drawTable({ head = [], rows, textColumns = 1, footnote, layout }: Table): ComponentChildren {
  const classOf = (cell: string | Span, column: number): string | undefined => {
    if (typeof cell === 'object' && cell.shade !== undefined) return `shade${Math.round(cell.shade * SHADES)}`
    return column < textColumns ? 'words' : undefined
  }
  // On a phone an overview has no head, and each figure says what it is.
  const labelOf = (column: number): string | undefined =>
    layout === 'overview' && column >= textColumns ? wordsOf(head[column] ?? '') : undefined
  const drawCell = (cell: string | Span, column: number): VNode => {
    const content = typeof cell === 'string' ? cell : drawSpan(cell, cell.text)
    if (column === 0) return <th scope="row">{content}</th>
    return (
      <td class={classOf(cell, column)} data-column={labelOf(column)}>
        {content}
      </td>
    )
  }
  return [
    <div class="scroll">
      <table class={layout}>
        <thead>
          <tr>
            {head.map((cell, column) => (
              <th scope="col" class={classOf(cell, column)}>
                {drawPhrase(cell)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>{row.map(drawCell)}</tr>
          ))}
        </tbody>
      </table>
    </div>,
    footnote && <p class="footnote">{footnote}</p>,
  ]
}

function drawPhrase(phrase: Phrase): ComponentChildren {
  if (typeof phrase === 'string') return drawProse(phrase)
  return 'text' in phrase ? drawSpan(phrase, drawProse(phrase.text)) : phrase.map(drawPhrase)
}

function drawSpan(
  { text, small, gloss, tone, strong, link, series, bar, range }: Span,
  content: ComponentChildren,
): ComponentChildren {
  const Tag = link ? 'a' : strong ? 'strong' : 'span'
  return [
    <Tag class={tone} href={link && `#${link}`}>
      {series ? <SeriesName name={text} series={series} /> : content}
      {small && <small> {small}</small>}
      {gloss && <small class="wide"> {gloss}</small>}
    </Tag>,
    range && <RangeMark {...range} />,
    bar !== undefined && (
      <svg class="bar" aria-hidden="true">
        <rect width={`${Math.ceil(100 * bar)}%`} height="100%" />
      </svg>
    ),
  ]
}

/** Sets flags as code, and keeps each interval on one line. */
function drawProse(text: string): ComponentChildren {
  const parts = text.split(/(?<=^| )(--[a-z-]+(?: (?:[a-z]+:)?[A-Z]+\b)?|[a-z]+:MODEL|\[[-+\d.]+, [-+\d.]+\])/)
  const set = (part: string): VNode =>
    part.startsWith('[') ? <span class="interval">{part}</span> : <code>{part}</code>
  return parts.map((part, index) => (index % 2 ? set(part) : part))
}
