import { expect, it } from 'vitest'
import { readCompletion } from './completion.js'

const read = (text, { promptTokens = 10, characters = 40, usage = {} } = {}) =>
  readCompletion(
    'openai:any',
    { key: '', role: 'reader', promptTokens, characters, maxTokens: 9 },
    { text, stop: 'done', usage },
  )

it.each([
  ['<think>Is it 5432?</think>\n5433', '5433'],
  ['\n<thinking>a</thinking><think>b</think>5433', '5433'],
  ['Is it 5432?\n</think>\n\n5433', '5433'],
  ['The parser drops <think>this</think> too.', 'The parser drops <think>this</think> too.'],
  ['It is not 5432.</think>5433', '5433'],
  ['<think>a</think>It cuts at </think> now.', 'It cuts at </think> now.'],
  ...[
    'Port 5433. The parser strips </think> from replies.',
    'Port 5433. We split at </think>\nNext: tests.',
    'Port 5433.\n</think> is the tag that it looks for.',
    'Port 5433. </think> ends the thoughts (</think>).',
    'The template has:\n```\n</think>\n```\nNext: tests.',
  ].map((text) => [text, text]),
  ['It splits at `</think>`.', 'It splits at `</think>`.'],
])('reads %j as %j', (text, expected) => {
  expect(read(text)).toMatchObject({ text: expected })
})

it.each([
  [1000, 4000, { input: 649 }, 'truncated'],
  [1000, 4000, { input: 650 }, undefined],
  [1000, 4000, { input: 10, cacheRead: 990 }, undefined],
  [1000, 4000, { input: 0 }, undefined],
  [1000, 1000, { input: 400 }, undefined],
  [256, 1024, { input: 10 }, undefined],
])('takes %i tokens in %i characters, reported as %o, for %s', (promptTokens, characters, usage, fault) => {
  expect(read('5433', { promptTokens, characters, usage }).fault).toBe(fault)
})
