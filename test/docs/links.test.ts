import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Slugger from 'github-slugger'
import { expect, it } from 'vitest'
import { PAGES, ROOT, tokensOf } from './pages.js'

function linksOf(page) {
  return tokensOf(page)
    .filter(({ type, href }) => (type === 'link' || type === 'image') && !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = decodeURI(href).split('#')
      return { href, anchor, target: path ? join(dirname(page), path) : page }
    })
}

function anchorsOf(page) {
  const slugger = new Slugger()
  return tokensOf(page)
    .filter(({ type }) => type === 'heading')
    .map(({ text }) => slugger.slug(text))
}

const resolves = ({ target, anchor }) =>
  existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor))

it.each(PAGES)('every relative link and anchor of %s resolves', (page) => {
  expect(linksOf(page).flatMap((link) => (resolves(link) ? [] : link.href))).toEqual([])
})

it('the README or the index of the reference links to every page under docs/', () => {
  const linked = ['README.md', 'docs/reference/README.md'].flatMap(linksOf).map(({ target }) => target)
  expect(PAGES.filter((page) => page.startsWith('docs') && !linked.includes(page))).toEqual([])
})

it('every page that a message or a comment names is there', () => {
  const named = ['src', 'scripts', 'config', 'examples']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((file) => /(?<!\.test)\.(tsx?|ya?ml|py|sh)$/.test(file))
    .flatMap((file) => [...readFileSync(join(ROOT, file), 'utf8').matchAll(/(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)])
  expect(named.length).toBeGreaterThan(0)
  expect(named.flatMap(([text, target, anchor]) => (resolves({ target, anchor }) ? [] : text))).toEqual([])
})
