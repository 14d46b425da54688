import { describe, expect, it } from 'vitest'
import { importValues, spoken } from '../../../test/import-values.js'

const say = (role, content, more = {}) => ({ type: 'message', message: { role, content, ...more } })
const node = (id, parentId, entry) => ({ ...entry, id, parentId })
const read = (...entries) => importValues([{ type: 'session', id: 's', cwd: '/app' }, ...entries]).drafts[0]

describe('pi', () => {
  it('reads calls, results and shell commands, and leaves out empty replies', () => {
    const { messages } = read(
      say('user', 'Look.', { timestamp: 1_700_000_000_000 }),
      say('assistant', []),
      say('assistant', [{ type: 'toolCall', id: 'a', name: 'read', arguments: { path: 'x' } }]),
      say('toolResult', [{ type: 'text', text: 'hello' }], { toolCallId: 'a' }),
      say('bashExecution', undefined, { command: 'pwd', output: '/app' }),
      say('bashExecution', undefined, { command: 'env', output: 'A=1', excludeFromContext: true }),
    )
    expect(messages).toEqual([
      { role: 'user', content: 'Look.', at: '2023-11-14T22:13:20.000Z' },
      { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'read', args: { path: 'x' }, result: 'hello' }] },
      { role: 'system', content: '$ pwd\n/app' },
    ])
  })

  it('counts the header and the bookkeeping when a compaction cites a position', () => {
    const compaction = { type: 'compaction', summary: 'Counted.', firstKeptEntryIndex: 3 }
    const draft = read(
      say('user', 'one'),
      { type: 'model_change' },
      say('user', 'two'),
      say('user', 'three'),
      compaction,
    )
    expect(draft.compactions).toEqual([{ after: 'm3', summary: 'Counted.', keptFrom: 'm2' }])
  })

  it('follows the live branch of a tree, across a missing parent', () => {
    const draft = read(
      node('a', null, say('user', 'one')),
      node('b', 'a', say('user', 'abandoned')),
      node('c', 'a', { type: 'branch_summary', summary: 'Tried another way.' }),
      node('d', 'lost', say('user', 'two')),
      node('e', 'd', { type: 'custom_message', content: 'Lint passed.' }),
      node('f', 'e', { type: 'compaction', summary: 'Counted.', firstKeptEntryId: 'd' }),
    )
    expect(spoken(draft)).toEqual(['user: one', 'system: Tried another way.', 'user: two', 'system: Lint passed.'])
    expect(draft.compactions).toEqual([{ after: 'm4', summary: 'Counted.', keptFrom: 'm3' }])
  })
})
