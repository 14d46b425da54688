import { describe, expect, it } from 'vitest'
import { importValues, spoken } from '../../../test/import-values.js'
import { claudeCode } from './claude-code.js'

const user = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more })
const reply = (id, block, more = {}) => ({ type: 'assistant', message: { id, content: [block] }, ...more })
const text = (text) => ({ type: 'text', text })
const call = (id) => ({ type: 'tool_use', id, name: 'Read', input: { path: `${id}.txt` } })
const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content })
const queue = (operation, content?) => ({ type: 'queue-operation', operation, content })
const link = (uuid, parentUuid) => ({ uuid, parentUuid })
const read = (...records) => importValues(records).drafts[0]

describe('Claude Code', () => {
  it('joins the lines of a reply across the results between them, without thinking or the copy for the screen', () => {
    const { messages } = read(
      reply('r1', { type: 'thinking', thinking: 'Hmm.', signature: 'abc' }),
      reply('r1', text('Reading both.'), { timestamp: '2026-01-05T10:00:00.000Z' }),
      reply('r1', call('a')),
      user([result('a', 'alpha')], { toolUseResult: { stdout: 'alpha' } }),
      reply('r1', call('b')),
      user([result('b', [text('beta')])]),
    )
    expect(messages).toEqual([
      {
        role: 'assistant',
        content: 'Reading both.',
        at: '2026-01-05T10:00:00.000Z',
        toolCalls: [
          { id: 'a', name: 'Read', args: { path: 'a.txt' }, result: 'alpha' },
          { id: 'b', name: 'Read', args: { path: 'b.txt' }, result: 'beta' },
        ],
      },
    ])
  })

  it('keeps apart replies whose ids were scrubbed', () => {
    const scrubbed = (words, tokens) => ({
      type: 'assistant',
      message: { id: 'REDACTED', content: [text(words)], usage: { cache_read_input_tokens: tokens } },
    })
    expect(spoken(read(scrubbed('A', 1), scrubbed('B', 1), scrubbed('C', 2)))).toEqual([
      'assistant: A\n\nB',
      'assistant: C',
    ])
  })

  it('tells the person from the harness', () => {
    const draft = read(
      user([text('<ide_selection>x = 1</ide_selection>'), text('Why?'), { type: 'image', source: { data: 'AAAA' } }]),
      user('<command-message>ship</command-message><command-name>/ship</command-name><command-args>v2</command-args>'),
      user('Steps for shipping', { isMeta: true }),
      user('[Request interrupted by user]'),
      user('<bash-stdout>ok</bash-stdout>'),
      user('<div>is this centred?</div>'),
      { type: 'assistant', message: { model: '<synthetic>', content: [text('Nothing to do.')] } },
      { type: 'attachment', attachment: { type: 'edited_text_file', snippet: 'port = 81' } },
      user([result('gone', 'late output'), text('and then stop')]),
    )
    expect(spoken(draft)).toEqual([
      'system: <ide_selection>x = 1</ide_selection>',
      'user: Why?\n[image]',
      'user: /ship v2',
      'system: Steps for shipping',
      'system: [Request interrupted by user]',
      'system: <bash-stdout>ok</bash-stdout>',
      'user: <div>is this centred?</div>',
      'system: Nothing to do.',
      'system: port = 81',
      'system: late output',
      'user: and then stop',
    ])
  })

  it.each([
    ["The user doesn't want to proceed. Instead, the user said:\nuse port 81", 'use port 81'],
    ['User has answered your questions: "Port?"="81". You can now continue.', '"Port?"="81"'],
    [
      'ok\n<system-reminder>\nThe user sent the following message:\nuse 81\n\nPlease see to it.\n</system-reminder>',
      'use 81',
    ],
  ])('moves a person’s words out of the result %j', (content, words) => {
    const { messages } = read(reply('r1', call('a')), user([result('a', content)]))
    expect(messages[1]).toEqual({ role: 'user', content: words })
    expect(messages[0].toolCalls[0].result).not.toContain('81')
  })

  it('leaves alone a result that only quotes a rejection', () => {
    const log = "log.txt: The user doesn't want to proceed, the user said:\nno"
    expect(read(reply('r1', call('a')), user([result('a', log)])).messages).toMatchObject([
      { toolCalls: [{ result: log }] },
    ])
  })

  const attached = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'go on' } }
  it.each([
    ['never written again', [queue('remove')], 1],
    ['written again as a prompt', [queue('dequeue'), user('go on')], 1],
    ['written again as a late attachment', [queue('remove'), reply('r2', text('Yes.')), attached], 1],
    ['recalled and sent later', [queue('popAll', 'go on'), reply('r2', text('Yes.')), user('go on')], 1],
    ['delivered with another', [queue('enqueue', 'go on'), queue('dequeue'), user('go on\ngo on')], 2],
    ['answered, then typed anew', [queue('remove'), reply('r2', text('Yes.')), user('go on')], 2],
  ])('counts queued text as often as it was said when it is %s', (_case, rest, times) => {
    const draft = read(reply('r1', text('Busy.')), queue('enqueue', 'go on'), ...rest)
    expect(spoken(draft).join().match(/go on/g)).toHaveLength(times)
  })

  it('drops what a rewind abandoned, and keeps records whose parent is missing', () => {
    const draft = read(
      user('start', link('1', 'elsewhere')),
      user('first try', link('2', '1')),
      reply('r1', text('wrong'), link('3', '2')),
      queue('enqueue', 'hurry'),
      user('second try', link('4', '1')),
      reply('r2', text('right'), link('5', 'lost')),
      user('second try', link('4', '1')),
    )
    expect(spoken(draft)).toEqual(['user: start', 'user: second try', 'assistant: right'])
  })

  it('keeps compactions apart from the messages', () => {
    const boundary = (compactMetadata = {}) => ({ type: 'system', subtype: 'compact_boundary', compactMetadata })
    const draft = read(
      user('Carried over.', { isCompactSummary: true }),
      user('one', { uuid: 'u1' }),
      reply('r1', text('two')),
      boundary({ preservedSegment: { headUuid: 'u1' } }),
      user('So far: one, two.', { isCompactSummary: true }),
      user('three'),
      boundary(),
    )
    expect(spoken(draft)).toEqual(['system: Carried over.', 'user: one', 'assistant: two', 'user: three'])
    expect(draft.compactions).toEqual([{ after: 'm3', summary: 'So far: one, two.', keptFrom: 'm2' }, { after: 'm4' }])
    expect(draft.messages.map(({ id }) => id)).toEqual([undefined, 'm2', 'm3', 'm4'])
  })

  it('leaves out a subagent’s traffic, unless the file holds nothing else', () => {
    const log = [user('Find it.', { isSidechain: true }), reply('s1', text('Found.'), { isSidechain: true })]
    expect(spoken(read(user('hi'), ...log))).toEqual(['user: hi'])
    expect(spoken(read(...log))).toEqual(['system: Find it.', 'assistant: Found.'])
    expect([log, [user('hi'), ...log]].map((records) => claudeCode.isSubagentLog(records))).toEqual([true, false])
  })

  it('counts unknown records in one warning, and says nothing of bookkeeping', () => {
    const { warnings } = importValues([{ type: 'summary' }, { type: 'novel' }, user('hi'), { type: 'novel' }, null])
    expect(warnings).toEqual(['skipped 3 records of unknown type (novel: 2, untyped: 1).'])
  })
})
