import { type Child, element as el } from './element.js'
import type { Entry, ProbeTable, Result } from './table-data.js'

/** The evidence for one probe, and what became of it in each column of a view. */
export function probeDetail({ texts, columns }: ProbeTable, probe: Entry, view: number): Node {
  const spellings = probe.answers
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((answer) => answer.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const answer = new RegExp(`(?<!\\w)(${spellings.join('|') || '(?!)'})(?!\\w)`, 'i')
  const marked = (text: number): HTMLElement => {
    const parts = (texts[text] ?? '').trim().split(answer)
    return el('pre', '', ...parts.map((part, index) => (index % 2 ? el('mark', '', part) : part)))
  }
  const titled = (title: string, body: Node): Node => el('div', '', el('small', '', title), body)

  const card = (name: string, { value, word, detail, fate, passage, reply, summary, tokens }: Result): HTMLElement => {
    const [tone, sign] = value === undefined ? ['soft', ''] : value < 0.5 ? ['bad', '✗ '] : ['good', '✓ ']
    const score = value !== undefined && value % 1 !== 0 ? `, score ${value.toFixed(2)}` : ''
    const size = tokens !== undefined && el('small', '', ` · ${tokens.toLocaleString('en-US')} tokens of context`)
    return el(
      'article',
      'result',
      el('h3', '', `${name}: `, el('span', tone, `${sign}${texts[word]}${score}`), size),
      fate !== undefined && fate !== texts[word] && el('p', '', 'Fate: ', el('strong', '', fate)),
      detail !== undefined && el('p', '', texts[detail]),
      passage !== undefined && titled('Closest passage', marked(passage)),
      reply !== undefined && titled('Reply', marked(reply)),
      summary === null && el('p', 'soft', 'Its summary did not fit in this file. The command below prints it.'),
      typeof summary === 'number' && titled('Summary', marked(summary)),
    )
  }
  const cards = columns.flatMap((column, index) => {
    const results = column.view === view ? (probe.results[index] ?? []) : []
    return results.map((result, repeat) => ({
      long: typeof result.summary === 'number',
      repeat,
      node: card(results.length > 1 ? `${column.name}, repeat ${repeat + 1}` : column.name, result),
    }))
  })
  // Cards with summaries stand side by side.
  cards.sort((a, b) => Number(b.long) - Number(a.long) || a.repeat - b.repeat)

  const command = (dir: string): Child => {
    const words = [dir, probe.session, probe.id]
    const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    const flagsEnd = words.some((word) => word.startsWith('-')) ? '-- ' : ''
    return el('pre', 'command', `bothways explain --context ${flagsEnd}${quoted.join(' ')}`)
  }
  const age = probe.age === undefined ? '' : ` · evidence ${probe.age} ${probe.age === 1 ? 'turn' : 'turns'} old`
  return el(
    'div',
    '',
    el('p', 'caption', `${probe.session} · ${probe.id} · ${probe.kind} · asked after turn ${probe.turn + 1}${age}`),
    el('h2', '', texts[probe.question]),
    !probe.isStatement &&
      el('p', '', 'Expected: ', el('strong', '', probe.answers.join(' | ') || 'that the history does not say')),
    !!probe.stale?.length && el('p', 'soft', `Not: ${probe.stale.join(' | ')}`),
    ...probe.evidence.map(({ id, turn, text }) => titled(`Evidence ${id}, in turn ${turn + 1}`, marked(text))),
    el('div', 'pair', ...cards.map(({ node }) => node)),
    el('h3', '', 'The whole context, in a terminal'),
    ...[...new Set(columns.flatMap(({ dir }) => dir ?? []))].map(command),
  )
}
