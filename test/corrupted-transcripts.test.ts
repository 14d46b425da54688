import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { InputError } from '../src/support/errors.js'
import { folderOf, jsonLines, readAll } from './read-files.js'

// Each text that a reader should keep holds a mark of its own, such as KEEP3Z.
const MARK = /KEEP\d+Z/g
const timestamp = '2026-05-04T09:00:07Z'
const text = (text, type = 'text') => [{ type, text }]

/** Each writes a prompt, a call, its result and a reply, with the four marks that it is given. */
const WRITERS = {
  'Claude Code': ([a, b, c, d], id) =>
    [
      ['user', a],
      ['assistant', [{ type: 'tool_use', id, name: 'Read', input: { path: b } }]],
      ['user', [{ type: 'tool_result', tool_use_id: id, content: c }]],
      ['assistant', text(d)],
    ].map(([type, content], n) => ({ type, uuid: `${id}-${n}`, timestamp, message: { role: type, content } })),
  Codex: ([a, b, c, d], call_id) =>
    [
      { type: 'message', role: 'user', content: text(a, 'input_text') },
      { type: 'function_call', call_id, name: 'read', arguments: JSON.stringify({ path: b }) },
      { type: 'function_call_output', call_id, output: c },
      { type: 'message', role: 'assistant', content: text(d, 'output_text') },
    ].map((payload) => ({ timestamp, type: 'response_item', payload })),
  pi: ([a, b, c, d], id, previous) =>
    [
      { role: 'user', content: a },
      { role: 'assistant', content: [{ type: 'toolCall', id, name: 'read', arguments: { path: b } }] },
      { role: 'toolResult', toolCallId: id, content: text(c) },
      { role: 'assistant', content: text(d) },
    ].map((message, n) => {
      const parentId = n > 0 ? `${id}-${'abc'[n - 1].repeat(3)}` : previous && `${previous}-ddd`
      return { type: 'message', id: `${id}-${'abcd'[n].repeat(3)}`, parentId, timestamp, message }
    }),
  'Gemini CLI': ([a, b, c, d], id) => [
    { id: `${id}-aaa`, timestamp, type: 'user', content: [{ text: a }] },
    {
      id: `${id}-bbb`,
      timestamp,
      type: 'gemini',
      content: '',
      toolCalls: [
        { id, name: 'read', args: { path: b }, result: [{ functionResponse: { id, response: { output: c } } }] },
      ],
    },
    { id: `${id}-ccc`, timestamp, type: 'gemini', content: d },
  ],
  OpenAI: ([a, b, c, d], id) => [
    { role: 'user', content: a },
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id, function: { name: 'read', arguments: JSON.stringify({ path: b }) } }],
    },
    { role: 'tool', tool_call_id: id, content: c },
    { role: 'assistant', content: d },
  ],
  'the AI SDK': ([a, b, c, d], toolCallId) => [
    { role: 'user', content: a },
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName: 'read', input: { path: b } }] },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId, output: { type: 'text', value: c } }] },
    { role: 'assistant', content: text(d) },
  ],
}

const place = fc.integer({ min: 0, max: 9999 }).map((share) => (bytes) => Math.floor((share * bytes.length) / 10_000))
const noise = fc.oneof(
  fc.constantFrom('\0\0\0', '\n', '"', '\\', '{', '}', 'x', '\xe9').map((one) => Buffer.from(one, 'latin1')),
  fc.uint8Array({ minLength: 1, maxLength: 9 }),
)
const harm = fc.oneof(
  place.map((at) => (bytes) => bytes.subarray(0, at(bytes))),
  place.map((at) => (bytes) => bytes.subarray(at(bytes))),
  fc.tuple(place, place).map(
    ([a, b]) =>
      (bytes) =>
        Buffer.concat([bytes.subarray(0, a(bytes)), bytes.subarray(b(bytes))]),
  ),
  fc.tuple(place, noise, fc.nat(3)).map(
    ([at, put, over]) =>
      (bytes) =>
        Buffer.concat([bytes.subarray(0, at(bytes)), put, bytes.subarray(at(bytes) + over)]),
  ),
)

describe.each(Object.entries(WRITERS))('a transcript of %s, cut, spliced or corrupted anywhere', (_name, write) => {
  const ids = ['one', 'two', 'six']
  const records = ids.flatMap((id, turn) =>
    write(
      [0, 1, 2, 3].map((n) => `é "KEEP${turn}${n}Z"`),
      id,
      ids[turn - 1] ?? null,
    ),
  )

  it('drops nothing in silence when any one name or value is misspelt', async () => {
    const good = jsonLines(records)
    const file = join(folderOf({}), 't.jsonl')
    const silent = []
    for (const { index, 0: word } of good.matchAll(/(?<=[{,:]")\w+"/g)) {
      if (index < good.length / 3 || index > (2 * good.length) / 3) continue
      writeFileSync(file, `${good.slice(0, index)}x${good.slice(index)}`)
      const { sessions, warnings } = await readAll(file)
      const isWhole = good.match(MARK).every((mark) => JSON.stringify(sessions).includes(mark))
      if (!isWhole && warnings.length === 0) silent.push(word)
    }
    expect(silent).toEqual([])
  })

  it.each([
    ['JSON Lines', jsonLines(records)],
    ['one document', JSON.stringify(records, null, 1)],
  ])('gives a session or a refusal, and drops nothing in silence: %s', { timeout: 120_000 }, async (layout, good) => {
    const file = join(folderOf({}), 't.jsonl')
    const goodLines = new Set(good.split('\n'))
    const property = fc.asyncProperty(harm, async (apply) => {
      const bytes = apply(Buffer.from(good))
      writeFileSync(file, bytes)
      const whole =
        layout === 'JSON Lines'
          ? String(bytes)
              .split('\n')
              .filter((line) => line && goodLines.has(line))
          : []
      const outcome = await readAll(file).catch((error) => error)
      if (outcome instanceof Error) {
        expect(outcome).toBeInstanceOf(InputError)
        expect(outcome.message).toContain('t.jsonl')
        expect(whole.length, outcome.message).toBeLessThan(2)
        return
      }
      const read = JSON.stringify(outcome.sessions)
      const missingOf = (source) => (source.match(MARK) ?? []).filter((mark) => !read.includes(mark))
      expect(missingOf(whole.join()), String(bytes)).toEqual([])
      if (outcome.warnings.length === 0) expect(missingOf(String(bytes)), String(bytes)).toEqual([])
    })
    await fc.assert(property, { seed: 1, numRuns: 100 })
  })
})
