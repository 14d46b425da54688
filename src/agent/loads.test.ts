import { readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { expect, it } from 'vitest'

const SOURCE = join(import.meta.dirname, '..')
const LOADED = /^(?:import|export) (?!type )[^']*? from '([^']+)'|import\('([^']+)'\)/gm

it('the entry loads the tokenizer and little else', () => {
  const files = new Set([join(SOURCE, 'agent', 'index.ts')])
  const packages = new Set()
  for (const file of files) {
    for (const [, fixed, name = fixed] of readFileSync(file, 'utf8').matchAll(LOADED)) {
      if (name.startsWith('.')) files.add(join(dirname(file), name.replace(/\.js$/, '.ts')))
      else packages.add(name.split('/')[0])
    }
  }
  // The second tokenizer is loaded only where a run asks for it.
  expect([...packages].sort()).toEqual(['gpt-tokenizer', 'js-tiktoken', 'node:util', 'stemmer'])
  const layers = [...files].map((file) => relative(SOURCE, file).split(sep)[0])
  expect(layers.filter((layer) => /^(cli|api|reports|run|replay|models|store|scoring|probes)$/.test(layer))).toEqual([])
})
