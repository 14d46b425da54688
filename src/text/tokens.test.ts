import fc from 'fast-check'
import cl100k_base from 'gpt-tokenizer/encoding/cl100k_base'
import o200k_base from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, it, vi } from 'vitest'
import { ContextMeter } from '../replay/context-meter.js'
import { Corpus } from './corpus.js'
import { normalise } from './normalise.js'
import { cutToTokens, ENCODINGS, loadTokenizer, rememberCounts, splitToTokens } from './tokenizer.js'

const PIECES = [
  'word',
  ' ',
  '  ',
  '\n',
  '\r\n',
  '\t',
  '.',
  '/',
  "'s",
  '12345',
  'Überlauf',
  '数据库',
  'привет',
  '😀',
  '<|endoftext|>',
  '\u00a0',
  '\u2028',
]
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''))
const check = (...property) => fc.assert(fc.property(...property), { seed: 7, numRuns: 300 })

describe.each(ENCODINGS)('%s', async (encoding) => {
  const count = await loadTokenizer({ encoding })

  it('is counted alike by both tokenizers', async () => {
    const other = await loadTokenizer({ encoding, tokenizer: 'js-tiktoken' })
    expect(count('hello world')).toBe(2)
    expect(other('x'.repeat(5000))).toBe(count('x'.repeat(5000)))
    check(text, (one) => other(one) === count(one))
  })

  it('gives the counts of the whole text, though it counts word by word and line by line', () => {
    const remembering = rememberCounts(count)
    const whole = (one) => ({ cl100k_base, o200k_base })[encoding].countTokens(one, { disallowedSpecial: new Set() })
    check(text, (one) => count(one) === whole(one) && remembering(one) === whole(one))
  })

  it('is metered exactly, wherever a strategy parts its blocks', () => {
    const meter = new ContextMeter(count)
    check(fc.array(fc.oneof(text, fc.constantFrom('user: a\n', 'tool b\n'))), (blocks) => {
      return meter.measure(blocks).tokens === count(blocks.join(''))
    })
  })
})

describe('a corpus', () => {
  it('normalises a text line by line as it would be whole', () => {
    const corpus = new Corpus()
    check(text, (one) => corpus.pieceOf(one).normalised === normalise(one))
  })

  it('gives one list for equal contexts, and another once a strategy has changed its array', () => {
    const [corpus, blocks] = [new Corpus(), ['a\n', 'b\n']]
    const list = corpus.listOf(blocks)
    expect(corpus.listOf(['a\n', 'b\n'])).toBe(list)
    blocks[1] = 'c\n'
    expect(corpus.listOf(blocks).map((piece) => piece.text)).toEqual(['a\n', 'c\n'])
  })
})

describe('counting', async () => {
  const count = await loadTokenizer()

  it('tokenises a line once, whatever texts it is in', () => {
    const spy = vi.fn(count)
    const remembering = rememberCounts(spy)
    for (const one of ['a\nb\n', 'b\na\n', 'a\n']) remembering(one)
    expect(spy.mock.calls).toEqual([['a\n'], ['b\n']])
  })

  it('counts a megabyte of one character', () => {
    expect(count('a'.repeat(2 ** 20))).toBe(2 ** 20 / 8)
  })

  it('tells how much of a context is unchanged', () => {
    const meter = new ContextMeter((one) => one.length)
    meter.measure(['aa\n', 'bb\ncc\n'])
    expect(meter.measure(['aa\n', 'bb\ncd\n', 'e\n'])).toEqual({ tokens: 11, unchanged: 6 })
    expect(meter.measure(['b\n'])).toEqual({ tokens: 2, unchanged: 0 })
  })

  it('cuts and splits within the limit, on whole characters', () => {
    check(text, fc.integer({ min: 8, max: 30 }), (one, limit) => {
      const [cut, parts] = [cutToTokens(one, limit, count), splitToTokens(one, limit, count)]
      expect(one.startsWith(cut)).toBe(true)
      expect(parts.join('')).toBe(one)
      return [cut, ...parts].every((part) => count(part) <= limit && part.isWellFormed())
    })
  })
})
