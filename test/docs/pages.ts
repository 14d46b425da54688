import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { marked } from 'marked'

export const ROOT = join(import.meta.dirname, '..', '..')

const pagesIn = (folder, options) =>
  readdirSync(join(ROOT, folder), options)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name))

/** The reference pages are in a folder below the guides. */
export const GUIDES = pagesIn('docs')
export const PAGES = ['README.md', ...['docs', 'datasets'].flatMap((folder) => pagesIn(folder, { recursive: true }))]

/** All the Markdown tokens of a page, nested ones too, in order. */
export function tokensOf(page) {
  const tokens = []
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), 'utf8')), (token) => void tokens.push(token))
  return tokens
}
