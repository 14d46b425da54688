import { describe, expect, it } from 'vitest'
import { explain } from '../src/index.js'
import { serve } from './serve.js'
import { assistant, benchIn, calling, smallTalk, user } from './sessions.js'

const fact = [user('The vault code is ZK4471.', { id: 'fact' }), assistant('Noted.')]
const probe = { question: 'What is the vault code?', answers: ['ZK4471'], evidence: ['fact'] }

async function missOf(strategy, messages, { window = 1200, probe: changes, ...options } = {}) {
  const sessions = [{ id: 's', messages, probes: [{ ...probe, ...changes }] }]
  const { rows } = await benchIn({ sessions, strategies: [strategy], windows: [window], ...options })
  return `${rows[0].miss?.cause}: ${rows[0].miss?.detail}`
}

describe('the cause of a miss', () => {
  it('is never-summarized for the gap, the cut and a tool result', async () => {
    const wide = { window: 8192 }
    expect(await missOf('compact', [...smallTalk(4), ...fact, ...smallTalk(4)], wide)).toMatch(
      /^never-summarized: The gap/,
    )
    expect(await missOf('compact', [...smallTalk(90), ...fact, ...smallTalk(4)], wide)).toMatch(
      /^never-summarized: The cut/,
    )
    expect(await missOf('compact', [calling('fact', 'vault code ZK4471'), ...smallTalk(4)], wide)).toMatch(
      /^never-summarized: A tool result/,
    )
  })

  it('is dropped-by-summarizer, and names the summary that lost it', async () => {
    const replies = ['Nothing.', 'Code ZK4471.', 'Still ZK4471.', 'Gone.']
    await serve({ reply: () => replies.shift() ?? 'Later.' })
    const options = { summarizer: 'openai:m', window: 2000 }
    expect(await missOf('compact', [...fact, ...smallTalk(4)], options)).toMatch(
      /^dropped-by-summarizer: .*shown it for summary 1 \(after turn 3\), and left it out/,
    )
    expect(await missOf('compact-rolling', [...fact, ...smallTalk(120)], options)).toMatch(
      /lasted until summary 2, and was lost in summary 3/,
    )
  })

  it('is not-selected, with the score and the bar', async () => {
    const question = 'Which vault digits open that heavy door?'
    expect(await missOf('thrift', [...fact, ...smallTalk(40)], { probe: { question } })).toMatch(
      /^not-selected: .*scored 0.143; the bar was 0.43/,
    )
  })

  it('is shed for the budget or a mask', async () => {
    expect(await missOf('tail', [...fact, ...smallTalk(40)])).toMatch(/^shed: Newer history/)
    expect(
      await missOf('mask', [calling('fact', 'ZK4471'), ...['a', 'b', 'c'].map((id) => calling(id, 'ok'))]),
    ).toMatch(/^shed: .*masked/)
  })

  it('is stale where only the earlier value survived', async () => {
    const messages = [
      user('The vault code is AB1000.'),
      assistant('Noted.'),
      user('Make that ZK4471.', { id: 'fact' }),
      assistant('Noted.'),
      ...smallTalk(40),
    ]
    expect(await missOf('thrift', messages, { probe: { stale: ['AB1000'] } })).toMatch(
      /^stale: Only the earlier "AB1000"/,
    )
  })

  it('is misread where the reader had it', async () => {
    await serve({ reply: () => 'ZK9999' })
    expect(await missOf('tail', fact, { reader: 'anthropic:m' })).toMatch(/^misread/)
  })

  it('is refused where the strategy cannot fit', async () => {
    expect(await missOf('naive', [...fact, assistant('word '.repeat(2000))])).toMatch(/^refused/)
  })

  it('is unknown for a silent plugin', async () => {
    const silent = { name: 'silent', start: () => ({ observe() {}, assemble: () => ({ blocks: [] }) }) }
    expect(await missOf(silent, fact)).toMatch(/^unknown: .*no reason/)
  })

  it('follows an answer that is not literal through the summaries', async () => {
    const options = { reader: 'openai:m', probe: { answers: ['a letter pair and digits'] } }
    const history = [...fact, ...smallTalk(40)]
    await serve({ reply: () => 'No idea.' })
    expect(await missOf('compact-rolling', history, options)).toMatch(/^misread/)
    expect(await missOf('compact-rolling', history, { ...options, summarizer: 'openai:m' })).toMatch(
      /^dropped-by-summarizer: .*for summary 1 /,
    )
  })

  it('is explained with the very context that the reader was sent', async () => {
    const server = await serve()
    const run = await benchIn({
      sessions: [{ id: 's', messages: [...fact, ...smallTalk(40)], probes: [probe] }],
      strategies: ['ranked'],
      windows: [900],
      reader: 'openai:m',
    })
    const { results, evidence } = await explain(run.dir, 's', 'p1')
    expect(server.requests[0].text).toContain(`<history>\n${results[0].context}</history>`)
    expect(evidence).toEqual([{ id: 'fact', turn: 0, text: 'user: The vault code is ZK4471.\n' }])
  })
})
