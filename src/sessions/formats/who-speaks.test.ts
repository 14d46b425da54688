import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { importValues, spoken } from '../../../test/import-values.js'
import { CASES, folderOf, readAll } from '../../../test/read-files.js'

const load = async (name) => (await readAll(join(CASES, name))).sessions[0]
const by = (speaker, { messages }) => messages.filter(({ role }) => role === speaker).map(({ content }) => content)
const read = (...records) => importValues(records).drafts[0]
const recordsOf = (name) =>
  readFileSync(join(CASES, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const text = (text) => ({ type: 'text', text })
const claude = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more })
const codex = (content) => ({ type: 'response_item', payload: { type: 'message', role: 'user', content } })
const pi = (content) => ({ type: 'message', message: { role: 'user', content } })
const chat = (content) => ({ role: 'user', content })
const gemini = (content) => ({ sessionId: 's', projectHash: 'p', messages: [{ id: '1', type: 'user', content }] })

it.each([
  ['rewind-to-first-prompt', ['Store the picking records in SQLite.']],
  [
    'prompt-through-a-channel',
    ['Rebuild the spray calendar. Never schedule spraying on a Sunday.', 'Now add the plum rows.'],
  ],
  [
    'codex-desktop-wrapper',
    ['Chart the yields by block. Never smooth the figures.', 'Move the legend below the chart.'],
  ],
  [
    'codex-answers-to-questions',
    ['Plan the labels for the crates.', 'Barcode\nNever print the names of the pickers on a label.'],
  ],
  ['cline-harness-text', ['Sort the crate list by weight. Never drop the empty crates.', 'Put the heaviest first.']],
])("has only the person's words as user in %s", async (name, words) => {
  expect(by('user', await load(name))).toEqual(words)
})

describe('Claude Code', () => {
  const rewound = recordsOf('rewind-to-first-prompt/transcript.jsonl')

  it("finds a rewind to a first prompt that stood under a hook's record", () => {
    const hook = { type: 'attachment', uuid: 'h', parentUuid: null }
    expect(read(hook, { ...rewound[0], parentUuid: 'h' }, ...rewound.slice(1)).messages).toHaveLength(2)
  })

  it.each([
    ['two sessions in a file', (record, index) => ({ ...record, sessionId: index < 3 ? 'a' : 'b' })],
    ['links that were scrubbed', (record) => ({ ...record, parentUuid: null })],
  ])('sees no rewind in %s', (_name, change) => {
    expect(read(...rewound.map(change)).messages).toHaveLength(4)
  })

  it("takes a channel's message that was queued, and not a skill that mentions the tag", () => {
    const prompt = '<channel source="chat">\nStop.\n</channel>'
    const queued = { type: 'attachment', attachment: { type: 'queued_command', prompt, origin: { kind: 'channel' } } }
    expect(by('user', read(claude(`Messages look like ${prompt}`, { isMeta: true }), queued))).toEqual(['Stop.'])
  })

  it('joins a boundary to a summary that follows a reply', async () => {
    expect((await load('reply-between-boundary-and-summary')).compactions).toEqual([
      { after: 'm2', summary: 'The cherry crates total 371. Never count the bruised ones.' },
    ])
  })

  it.each(['queue-records-only', 'written-again'])('puts queued text once, after the compaction: %s', async (name) => {
    const session = await load(`queued-during-compaction/${name}.jsonl`)
    expect(session.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user', 'assistant'])
    expect(session.compactions).toMatchObject([{ after: 'm2' }])
  })

  it('leaves queued text before a compaction if it was delivered there, behind a notice that never left', () => {
    const [prompt, reply, queued, boundary, summary, removed, last] = recordsOf(
      'queued-during-compaction/queue-records-only.jsonl',
    )
    const notice = { ...queued, content: '<task-notification>Done.</task-notification>' }
    const draft = read(prompt, notice, queued, removed, reply, boundary, summary, last)
    expect(draft.messages.map(({ role }) => role)).toEqual(['user', 'system', 'user', 'assistant', 'assistant'])
  })
})

describe('Cline', () => {
  const opening = chat([text('<task>\nSort.\n</task>'), text('<environment_details>\nx\n</environment_details>')])

  it.each([
    ['an answer', ["[ask_followup_question for 'Which?'] Result:", '<answer>\nRed.\n</answer>'], ['Red.']],
    [
      'a resumption',
      ['[TASK RESUMPTION] x\n\nNew instructions for task continuation:\n<user_message>\nRed.\n</user_message>'],
      ['Red.'],
    ],
    [
      'a refusal',
      [
        "[execute_command for 'ls'] Result:",
        'The user provided the following feedback:\n<feedback>\nRed.\n</feedback>',
      ],
      ['Red.'],
    ],
    ['a file with the same tags', ["[read_file for 'a.xml'] Result:", '<task>\nRed.\n</task>'], []],
  ])('reads %s', (_name, texts, words) => {
    const draft = read(opening, { role: 'assistant', content: 'Yes.' }, chat(texts.map(text)))
    expect(by('user', draft)).toEqual(['Sort.', ...words])
    expect(spoken(draft).join()).toContain('Red.')
  })

  it("takes a person's words out of a native tool result", () => {
    const asked = {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'a', name: 'ask_followup_question', input: {} }],
    }
    const draft = read(
      opening,
      asked,
      chat([{ type: 'tool_result', tool_use_id: 'a', content: '<answer>\nRed.\n</answer>' }]),
    )
    expect(by('user', draft)).toEqual(['Sort.', 'Red.'])
    expect(draft.messages[2].toolCalls[0].result).toBe('[next message]')
  })
})

describe.each(Object.entries({ claude, codex, pi, chat, gemini }))('a prompt of %s', (_name, record) => {
  const wrapper = '<system_instruction>\nWork in one folder.\n</system_instruction>'

  it.each([`${wrapper}\n\nFix it.`, `Fix it.\n${wrapper}`, `Fix it. ${wrapper}`])(
    'is parted from its wrapper: %j',
    (said) => {
      expect(spoken(read(record(said))).sort()).toEqual([`system: ${wrapper}`, 'user: Fix it.'])
    },
  )

  it.each([`Is ${wrapper} right?`, `See:\n\`\`\`\n${wrapper}\n\`\`\``])(
    'keeps a wrapper that it quotes: %j',
    (said) => {
      expect(spoken(read(record(said)))).toEqual([`user: ${said}`])
    },
  )

  it('draws a warning where its text is null', () => {
    expect(importValues([record([text(null)])]).warnings).toHaveLength(1)
    expect(importValues([record(null)]).warnings).toHaveLength(1)
  })
})

describe('very long input', () => {
  const MANY = 200_000
  const refusal = `The user doesn't want to proceed, the user said:\nNo${' \n'.repeat(MANY)}end`
  const reminders = '<system-reminder>\nThe user sent a new message:\n'.repeat(MANY / 4)

  it.each([
    ['blank lines in a refusal', [claude([{ type: 'tool_result', content: refusal }])], 2],
    ['reminders that never close', [claude([{ type: 'tool_result', content: reminders }]), claude(reminders)], 2],
    ['many wrappers', [claude('<ide_a>x</ide_a>'.repeat(MANY))], 1],
    ['commands that never close', [claude('<command-name>'.repeat(MANY))], 1],
    ['fences that never close', [{ role: 'assistant', content: 'x```sh\n'.repeat(MANY) }, chat('<returncode>0')], 2],
    ['a large image', [chat(`data:image/png;base64,${'A'.repeat(20_000_000)}`)], 1],
    ['many calls', [{ role: 'assistant', tool_calls: Array(MANY).fill({ name: 'ls' }) }], 1],
  ])('is read: %s', (_name, records, count) => {
    expect(read(...records).messages).toHaveLength(count)
  })

  it('names the limit where a line is nested too deeply', async () => {
    const deep = `${'{"a":'.repeat(300)}1${'}'.repeat(300)}`
    const line = JSON.stringify(claude('Hi.'))
    const { warnings } = await readAll(folderOf({ 'in.jsonl': [line, line, deep, line].join('\n') }))
    expect(warnings).toEqual([expect.stringContaining('200 levels')])
  })
})
