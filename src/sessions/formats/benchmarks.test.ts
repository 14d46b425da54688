import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readSessions } from '../read/read-sessions.js'
import { locomo, longMemEval } from './benchmarks.js'

function read(format, value) {
  const warnings = []
  return { ...format.read(value, { file: 'data.json', warn: (warning) => warnings.push(warning) }), warnings }
}

describe('LoCoMo', () => {
  const conversation = {
    speaker_a: 'Ada',
    speaker_b: 'Bo',
    session_10_date_time: '12:05 am on 3 June, 2023',
    session_10: [{ speaker: 'Ada', dia_id: 'D10:1', text: 'Look.', blip_caption: 'a red kite' }],
    session_2_date_time: '1:56 pm on 8 May, 2023',
    session_2: [{ speaker: 'Bo', dia_id: 'D2:1', text: 'I moved in 2019.' }],
    session_11_date_time: '1:00 pm on 4 June, 2023',
  }
  const ask = (fields) =>
    read(locomo, {
      sample_id: 'conv-1',
      conversation,
      qa: [{ question: 'When?', answer: 2019, category: 2, ...fields }],
    })

  it('orders chats by number, and keeps speakers, captions and dates', () => {
    expect(ask({}).messages).toEqual([
      { id: 'D2:1', role: 'assistant', speaker: 'Bo', content: 'Bo: I moved in 2019.', at: '2023-05-08T13:56:00' },
      {
        id: 'D10:1',
        role: 'user',
        speaker: 'Ada',
        content: 'Ada: Look. [image: a red kite]',
        at: '2023-06-03T00:05:00',
      },
    ])
  })

  it('makes a probe of a question', () => {
    expect(ask({ evidence: ['D2:1'] }).probes).toEqual([
      { id: 'q1', kind: '2', question: 'When?', answers: ['2019'], evidence: ['D2:1'], scoring: 'locomo' },
    ])
  })

  it('treats an adversarial question as one to abstain from, even if it has an answer', () => {
    const [probe] = ask({ category: 5, answer: 'No', adversarial_answer: 'Yes' }).probes
    expect(probe).toMatchObject({ answers: [], stale: ['Yes'] })
  })

  it.each([[['D2:1; D10:1']], [['D2:1 D10:1']], [['D:2:1', 'D10:01']]])('mends the evidence %j', (evidence) => {
    expect(ask({ evidence })).toMatchObject({ probes: [{ evidence: ['D2:1', 'D10:1'] }], warnings: [] })
  })

  it('leaves all evidence unknown, and warns, when a part names no turn', () => {
    const { probes, warnings } = ask({ evidence: ['D2:1', 'D2:9'] })
    expect(probes[0].evidence).toEqual([])
    expect(warnings).toEqual([expect.stringContaining('conv-1 q1 "D2:9"')])
  })
})

describe('LongMemEval', () => {
  const instance = {
    question_id: 'ab12',
    question_type: 'multi-session',
    question: 'How many cats?',
    question_date: '2023/06/01 (Thu) 00:58',
    answer: 3,
    haystack_session_ids: ['answer_1', 'filler_1', 'filler_2'],
    haystack_dates: ['2023/05/27 (Sat) 10:20', '2023/05/25 (Thu) 20:21', '2023/05/25 (Thu) 20:21'],
    haystack_sessions: [
      [{ role: 'user', content: 'I have 3 cats.', has_answer: true }],
      [{ role: 'user', content: 'Hello.' }],
      [{ role: 'assistant', content: '' }],
    ],
  }

  it('sorts chats by date, and marks the evidence in the probe alone', () => {
    const { id, messages, probes } = read(longMemEval, instance)
    expect(id).toBe('ab12')
    expect(messages).toStrictEqual([
      { id: 'm1', role: 'user', content: 'Hello.', at: '2023-05-25T20:21:00' },
      { id: 'm2', role: 'assistant', content: '', at: '2023-05-25T20:21:00' },
      { id: 'm3', role: 'user', content: 'I have 3 cats.', at: '2023-05-27T10:20:00' },
    ])
    expect(probes).toMatchObject([
      { kind: 'multi-session', answers: ['3'], evidence: ['m3'], at: '2023-06-01T00:58:00' },
    ])
  })

  it('gives an abstention no answers', () => {
    expect(read(longMemEval, { ...instance, question_id: 'ab12_abs' }).probes[0].answers).toEqual([])
  })

  it('refuses chats without dates', () => {
    expect(() => read(longMemEval, { ...instance, haystack_dates: [] })).toThrow(/data.json: "haystack_dates" differs/)
  })
})

describe.skipIf(!process.env.BOTHWAYS_DATA)('the published files', () => {
  async function load(path) {
    const sessions = []
    for await (const { session } of readSessions([join(process.env.BOTHWAYS_DATA, path)])) sessions.push(session)
    return sessions
  }

  it('finds every turn and question of the first five LoCoMo conversations', async () => {
    const sessions = await load('locomo/locomo-first5.json')
    expect(sessions.flatMap(({ messages }) => messages)).toHaveLength(2760)
    expect(sessions.flatMap(({ probes }) => probes)).toHaveLength(999)
  })

  it('finds marked evidence for 47 answerable questions of 50 from LongMemEval', async () => {
    const probes = (await load('longmemeval/longmemeval-s-50.json')).flatMap((session) => session.probes)
    expect(probes.filter(({ answers, evidence }) => answers.length && evidence.length)).toHaveLength(47)
  }, 30_000)
})
