import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench } from '../src/index.js'
import { caveats } from '../src/scoring/caveats.js'
import { loadRun } from '../src/store/load-run.js'
import { placeCompactions } from '../src/turns/place-compactions.js'
import { toTimeline } from '../src/turns/timeline.js'
import { CASES, folderOf, readAll } from './read-files.js'

/** The session of a file, and what its agent had right after each compaction. */
async function open(source) {
  const file = Array.isArray(source) ? join(folderOf({ 'in.jsonl': source }), 'in.jsonl') : join(CASES, source)
  const { sessions, warnings } = await readAll(file)
  const [session] = sessions
  const placed = placeCompactions(
    session,
    toTimeline(session, (text) => text.length),
  )
  const had = placed.map(({ after }) =>
    [after.summary, after.putBack, ...after.items.map(({ text }) => text.trim())].filter(Boolean),
  )
  return { session, warnings, had }
}

describe('Codex', () => {
  const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] })
  const say = (role, text) => ({ type: 'response_item', payload: message(role, text) })
  const compacted = (payload) => ({ type: 'compacted', payload: { message: 'Summary.', ...payload } })

  it('scores a message that it kept beside the summary as retained', async () => {
    const [file, probes] = ['in.jsonl', 'probes.csv'].map((name) => join(CASES, 'codex-kept-user-messages', name))
    const out = join(folderOf({}), 'run')
    await bench({ paths: [file], probes, strategies: ['recorded'], out, jobs: 1 })
    expect((await loadRun(out)).rows.find(({ strategy }) => strategy === 'recorded').retained).toBe(true)
  })

  it('has new instructions and a message that was cut short, and the base instructions once', async () => {
    const replacement_history = [
      { type: 'additional_tools', role: 'developer', tools: [] },
      message('developer', 'Be brief.'),
      message('user', 'A long […] story'),
      message('developer', 'Use cone 6.'),
      message('user', 'Go on.'),
      message('user', 'Summary.'),
    ]
    const { session, had, warnings } = await open([
      { type: 'session_meta', payload: { base_instructions: { text: 'Be brief.' } } },
      { type: 'world_state', payload: {} },
      say('developer', 'Be brief.'),
      ...['Go on.', 'A long and winding story', 'Go on.'].flatMap((text) => [
        say('user', text),
        say('assistant', 'Ok'),
      ]),
      { type: 'token_usage_record', payload: {} },
      compacted({ replacement_history }),
    ])
    expect(had).toEqual([['Summary.', 'A long […] story\n\nUse cone 6.', 'user: Go on.']])
    expect(session.compactions[0].kept).toEqual(['m5'])
    expect([session.system, session.messages[0].content, warnings]).toEqual(['Be brief.', 'Go on.', []])
  })

  it('keeps the newest 20,000 tokens of prompts where the file does not say', async () => {
    const prompts = ['First.', 'x'.repeat(80_000), 'Last.']
    const { had } = await open([...prompts.flatMap((text) => [say('user', text), say('assistant', 'Ok')]), compacted()])
    expect(had).toEqual([['Summary.', 'user: Last.']])
  })
})

describe('Claude Code', () => {
  const user = (uuid, content, more = {}) => ({ type: 'user', uuid, message: { role: 'user', content }, ...more })
  const reply = (uuid, content, more = {}) => ({ type: 'assistant', uuid, message: { id: uuid, content, ...more } })
  const summary = (uuid, text) => user(uuid, text, { isCompactSummary: true })
  const boundary = (compactMetadata = {}) => ({ type: 'system', subtype: 'compact_boundary', compactMetadata })
  const keeping = (...uuids) => boundary({ preservedMessages: { uuids } })

  it('can keep the start of the history', async () => {
    expect((await open('claude-partial-compaction/in.jsonl')).had).toEqual([
      ['Summary: a port was chosen.', 'user: The ticket is OPS-7741.', 'assistant: Noted.'],
    ])
  })

  it('keeps a segment only up to its tail', async () => {
    const segment = boundary({ preservedSegment: { headUuid: 'a', tailUuid: 'b' } })
    const { had } = await open([user('a', 'One'), reply('b', 'Two'), user('c', 'Three'), segment, summary('s', 'S')])
    expect(had).toEqual([['S', 'user: One', 'assistant: Two']])
  })

  it('keeps calls whose ids repeat, and an earlier summary', async () => {
    const step = (n) => [
      reply(`r${n}`, [{ type: 'tool_use', id: 'same', name: 'Read', input: { n } }]),
      user(`u${n}`, [{ type: 'tool_result', tool_use_id: 'same', content: `file ${n}` }]),
    ]
    const first = [user('a', 'Go'), ...step(1), boundary(), summary('s1', 'First.')]
    const { had } = await open([...first, ...step(2), ...step(3), keeping('s1', 'r2', 'u2'), summary('s2', 'Second.')])
    expect(had[1]).toEqual(['Second.', 'First.', 'assistant:', 'tool Read(n: 2)\nresult: file 2'])
  })

  it('has instructions that come back before the summary or after the next prompt', async () => {
    const attached = (content) => ({
      type: 'attachment',
      attachment: { type: 'instructions' },
      rendered: [{ content }],
    })
    const { session, had, warnings } = await open([
      ...['api-request-blob', 'atis-latch', 'tools-used', 'cost-state'].map((type) => ({ type })),
      user('a', 'Go'),
      { type: 'attachment', attachment: { type: 'prompt_snapshot', systemPrompt: ['Be brief.', 'Be kind.'] } },
      reply('b', 'Gone'),
      ...[boundary(), attached('Use cone 6.'), summary('s', 'S'), user('c', 'More'), attached('No lead glaze.')],
    ])
    expect(had).toEqual([['S', 'system: Use cone 6.', 'system: No lead glaze.']])
    expect([session.system, warnings]).toEqual(['Be brief.\n\nBe kind.', []])
  })

  it('says how much more was sent than the transcript shows', async () => {
    const sized = (uuid, tokens) => reply(uuid, 'Ok', { usage: { input_tokens: 5, cache_read_input_tokens: tokens } })
    const compaction = (uuid) => [boundary(), summary(uuid, 'clay '.repeat(700))]
    const { session } = await open([
      user('a', 'The kiln controller listens on port 7412.'),
      ...[sized('b', 20_000), ...compaction('s1'), sized('c', 30_000), ...compaction('s2'), sized('d', 21_200)],
    ])
    expect(session.compactions.map(({ unseenTokens }) => unseenTokens)).toEqual([9000, undefined])
    const out = join(folderOf({}), 'run')
    const probes = [{ question: 'Which port?', answers: ['7412'], evidence: ['m1'] }]
    await bench({ sessions: [{ ...session, probes }], strategies: ['recorded'], out, jobs: 1 })
    expect(caveats(await loadRun(out)).join()).toMatch(/After 1 real compaction .* about 9,000 tokens/)
  })

  it('finds no history before the compaction that a fork starts from', async () => {
    const at = (second) => ({ timestamp: `2026-05-04T09:00:0${second}Z` })
    const queue = ['enqueue', 'dequeue'].map((operation) => ({
      type: 'queue-operation',
      operation,
      content: 'On',
      ...at(5),
    }))
    const inherited = [boundary(), summary('s', 'S'), { ...reply('a', 'Old'), ...at(1) }]
    const { session } = await open([...queue, ...inherited, user('b', 'On', at(5))])
    expect([session.messages.map(({ content }) => content), session.compactions]).toEqual([
      ['S', 'Old', 'On'],
      undefined,
    ])
  })

  it('has what a hook put back in stream-json', async () => {
    const hook = (stdout) => ({ type: 'system', subtype: 'hook_response', hook_name: 'SessionStart:compact', stdout })
    const json = JSON.stringify({ hookSpecificOutput: { additionalContext: 'Cone 6.' } })
    const { had } = await open([user('a', 'Go'), hook('No lead.'), hook(json), boundary(), summary('s', 'S')])
    expect(had).toEqual([['S', 'No lead.\n\nCone 6.']])
  })

  it('finds the summary in stream-json', async () => {
    const { session, warnings } = await open('sdk-stream-compaction/in.jsonl')
    expect([session.messages.length, warnings]).toEqual([3, []])
    expect(session.compactions).toEqual([{ after: 'm2', summary: expect.stringContaining('a kiln was discussed') }])
  })

  it('reads what stream-json kept, and says what it cannot show', async () => {
    const { had, warnings } = await open([
      reply('a', 'One'),
      reply('b', 'Two'),
      { type: 'system', subtype: 'compact_boundary', compact_metadata: { preserved_messages: { uuids: ['b'] } } },
      user('s', 'S', { isSynthetic: true }),
    ])
    expect(had).toEqual([['S', 'assistant: Two']])
    expect(warnings).toEqual([expect.stringContaining("neither the person's messages nor what was put back")])
  })
})

describe("Anthropic's compaction block", () => {
  it('is a compaction before its reply', async () => {
    const { session } = await open('anthropic-compaction-block/in.json')
    expect(session.compactions).toEqual([{ after: 'm3', summary: 'Summary: the firing log was checked.' }])
    expect(session.messages.at(-1).content).toBe('Going on.')
  })

  it('is nothing when it failed, and cites the right message when ids repeat', async () => {
    const reply = (content) => ({ role: 'assistant', content: [{ type: 'compaction', content }, 'Ok'] })
    const said = { id: 'same', role: 'user', content: 'Go' }
    const { session } = await open([said, reply(null), said, reply('S')])
    expect(session.compactions).toEqual([{ after: session.messages[2].id, summary: 'S' }])
  })
})

describe('pi', () => {
  const entries = (...list) => [
    { type: 'session', version: 3, cwd: '/' },
    ...list.map((entry, index) => ({ id: `e${index}`, parentId: index ? `e${index - 1}` : null, ...entry })),
  ]
  const say = (role, content, more = {}) => ({ type: 'message', message: { role, content, ...more } })

  it('drops a failed attempt, and has the system prompt', async () => {
    const { session, warnings } = await open('pi-retried-reply/in.jsonl')
    expect(session.messages.map(({ content }) => content)).toEqual(['Which port?', 'Port 2222'])
    expect([session.system, warnings]).toEqual(['You are an expert coding assistant', []])
  })

  it('applies edits, and keeps changes to the prompt through a compaction', async () => {
    const { had, warnings } = await open(
      entries(
        say('system', '', { sections: { preamble: 'Be brief.' } }),
        say('user', 'One'),
        say('system', '', { sections: { rules: 'Use cone 6.' } }),
        say('user', 'Two'),
        say('assistant', [{ type: 'toolCall', id: 'c', name: 'ls' }], { stopReason: 'aborted' }),
        say('toolResult', 'Skipped', { toolCallId: 'c' }),
        { type: 'context_edit', targetId: 'e3', replacement: { content: 'Second' } },
        { type: 'usage' },
        { type: 'compaction', summary: 'S', firstKeptEntryId: 'e3' },
      ),
    )
    expect([had, warnings]).toEqual([[['S', 'Use cone 6.', 'user: Second']], []])
  })
})
