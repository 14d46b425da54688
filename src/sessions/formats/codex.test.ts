import { describe, expect, it } from 'vitest'
import { importValues, spoken } from '../../../test/import-values.js'
import { codex } from './codex.js'

const line = (type, payload) => ({ type, payload })
const item = (payload) => line('response_item', payload)
const blocks = (...texts) => texts.map((text) => ({ type: 'input_text', text }))
const message = (role, ...texts) => ({ type: 'message', role, content: blocks(...texts) })
const say = (role, ...texts) => item(message(role, ...texts))
const read = (...records) => importValues(records).drafts[0]

describe('Codex CLI', () => {
  it('makes one reply of a run of items, and nothing of the events that repeat them', () => {
    const draft = read(
      line('session_meta', { base_instructions: { text: 'Be brief.' } }),
      say('user', '<environment_context>zsh</environment_context>'),
      say('user', 'Fix it.'),
      line('event_msg', { type: 'user_message', message: 'Fix it.' }),
      say('assistant', 'Looking.'),
      item({ type: 'reasoning', summary: blocks('Hmm.') }),
      item({ type: 'function_call', name: 'exec', arguments: '{"cmd":"ls"}', call_id: 'a' }),
      item({ type: 'custom_tool_call', name: 'apply_patch', input: '+x', call_id: 'b' }),
      item({ type: 'custom_tool_call_output', call_id: 'b', output: 'patched' }),
      item({ type: 'function_call_output', call_id: 'a', output: [{ type: 'input_image', image_url: 'data:' }] }),
      say('assistant', 'Done.'),
      line('event_msg', { type: 'agent_message', message: 'Done.' }),
    )
    expect(draft.system).toBe('Be brief.')
    expect(spoken(draft)).toEqual([
      'system: <environment_context>zsh</environment_context>',
      'user: Fix it.',
      'assistant: Looking.',
      'assistant: Done.',
    ])
    expect(draft.messages[2].toolCalls).toEqual([
      { id: 'a', name: 'exec', args: { cmd: 'ls' }, result: '[image]' },
      { id: 'b', name: 'apply_patch', args: '+x', result: 'patched' },
    ])
  })

  it('reads the layout without payloads', () => {
    const { drafts, warnings } = importValues([
      { id: 'x', timestamp: '2025-08-01T00:00:00Z', instructions: null },
      { record_type: 'state' },
      message('user', '<user_instructions>No tabs.</user_instructions>', 'List files.'),
      { type: 'local_shell_call', call_id: 'a', action: { command: ['ls'] } },
      { type: 'function_call_output', call_id: 'a', output: { content: 'a.txt', success: true } },
      { type: 'novel' },
    ])
    expect(drafts[0].messages).toMatchObject([
      { role: 'system' },
      { role: 'user', content: 'List files.' },
      { toolCalls: [{ name: 'local_shell', args: { command: ['ls'] }, result: 'a.txt' }] },
    ])
    expect(warnings).toEqual(['skipped 1 record of unknown type (novel: 1).'])
  })

  it('keeps a person’s images, tags and request from the editor', () => {
    const draft = read(
      item({
        role: 'user',
        content: [...blocks('<image name=[1]>'), { type: 'input_image' }, ...blocks('</image>', 'This?')],
      }),
      say('user', '<my_tag>mine</my_tag>'),
      line('event_msg', { type: 'user_message', message: '<my_tag>mine</my_tag>' }),
      say('user', '# Context from my IDE setup:\na.ts\n## My request for Codex:\nRename it.'),
    )
    expect(spoken(draft).filter((text) => text.startsWith('user'))).toEqual([
      'user: [image]\nThis?',
      'user: <my_tag>mine</my_tag>',
      'user: Rename it.',
    ])
  })

  it('takes back as many prompts as a rollback names', () => {
    const draft = read(
      ...['one', 'two', 'three'].flatMap((text) => [say('user', text), say('assistant', `re ${text}`)]),
      say('user', '<turn_aborted>stopped</turn_aborted>'),
      line('event_msg', { type: 'thread_rolled_back', num_turns: 2 }),
      say('user', 'four'),
    )
    expect(spoken(draft)).toEqual(['user: one', 'assistant: re one', 'user: four'])
  })

  it('records compactions without repeating the summary or the history', () => {
    const draft = read(
      say('user', 'one'),
      say('assistant', 'two'),
      line('compacted', { message: '', replacement_history: [message('user', 'one')] }),
      say('user', 'three'),
      say('assistant', 'We counted.'),
      line('compacted', { message: 'Summary:\nWe counted.' }),
    )
    expect(spoken(draft)).toEqual(['user: one', 'assistant: two', 'user: three'])
    expect(draft.compactions).toMatchObject([
      { after: 'm2', kept: [{ content: 'one' }] },
      { after: 'm3', summary: 'Summary:\nWe counted.', kept: [{ content: 'one' }, { content: 'three' }] },
    ])
  })

  it('counts an item that has its text in the wrong field', () => {
    const { warnings } = importValues([say('user', 'one'), item({ type: 'message', role: 'user', arguments: 'two' })])
    expect(warnings).toEqual([expect.stringContaining('message with no content: 1')])
  })

  it('knows a subagent’s log by its own header', () => {
    const parent = line('session_meta', { source: 'cli' })
    expect(codex.isSubagentLog([line('session_meta', { source: { subagent: 'review' } }), parent])).toBe(true)
    expect(codex.isSubagentLog([parent])).toBe(false)
  })
})
