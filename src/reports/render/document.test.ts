import { expect, it } from 'vitest'
import { toHtml } from './html.js'
import { toMarkdown } from './markdown.js'
import { toText } from './text.js'

const HOSTILE = '<script>x()</script>\u001b[2J'
const quotes = ['Said', 'Summary', 'Later'].map((title) => [{ title, quote: `${title} words ${HOSTILE}` }])
const document = [
  { verdict: `Verdict ${HOSTILE}` },
  { index: true },
  { section: 'Empty', body: [{ rows: [] }, { notes: [] }, false] },
  {
    section: 'The losses',
    body: [{ list: [{ text: 'Item', link: 'loss-1' }] }, { lead: 'Lead', id: 'loss-1', indented: quotes.flat() }],
  },
]

it.each([
  ['text', toText],
  ['Markdown', toMarkdown],
  ['HTML', (blocks) => toHtml('Title', blocks)],
])('%s has every block in order, none that is empty, and no control character', async (_, render) => {
  const output = await render(document)
  expect(output).toMatch(/Verdict.*The losses.*Item.*Lead.*Said words.*Summary words.*Later words/s)
  expect(output).not.toContain('Empty')
  expect(output).not.toContain('\u001b')
})

it('a page without the explorer has no script, and an anchor for every link', async () => {
  const html = await toHtml('Title', document)
  const all = (pattern) => [...html.matchAll(pattern)].map(([, name]) => name)
  expect(html + toMarkdown(document)).not.toContain('<script')
  expect([...new Set(all(/href="#(.*?)"/g))]).toEqual(['the-losses', 'loss-1'])
  expect(all(/ id="(.*?)"/g)).toEqual(['the-losses', 'loss-1'])
})
