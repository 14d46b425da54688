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
  ['Let me think.\n<analysis>5432?</analysis>\n5433', 'Let me think.\n\n5433'],
  ['5433\n<ANALYSIS>\nOr 5432.\n</analysis>', '5433'],
  ['[THINK]5432?[/THINK]5433', '5433'],
  ['<|start|>assistant<|channel|>final<|message|>5433<|return|>', '5433'],
  [`${'Done. '.repeat(40)}\n<tool_call>{"name": "read"}</tool_call>`, 'Done. '.repeat(40).trim()],
  ...[
    'analysisId',
    'The prompt asks for <analysis> tags, then </analysis>.',
    'Tags:\n<analysis> holds scratch text.',
    'It sent:\n```\n<tool_call>{}</tool_call>\n```',
    'It prints "<|channel|>final<|message|>" first.',
  ].map((text) => [text, text]),
])('reads %j as %j', (text, expected) => {
  expect(read(text)).toMatchObject({ text: expected })
})

it.each([
  '<analysis>It is 5433',
  '<|channel|>analysis<|message|>It is 5433.<|end|>',
  'analysisWe need the file.assistantcommentary to=functions.read json{}',
  'Let me read the file.<tool_call>{"name": "read"}</tool_call>',
  '<function_calls>\n<invoke name="read">',
  '[TOOL_CALLS]read{"path": "a"}',
])('finds no answer in %j', (text) => {
  expect(read(text).fault).toBe('empty')
})

// Quadratic work on any of these would outlast the test's time-out.
it.each([' ', '"x.</think>', '.<analysis>', '<think></think>', '`'])('reads a reply that is stuck on %j', (piece) => {
  expect(read(`5433.${piece.repeat(400_000)}x`).text).toMatch(/x$/)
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
