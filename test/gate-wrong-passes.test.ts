import { describe, expect, it } from 'vitest'
import { bench, compactRolling, compare, gate, updateBaseline } from '../src/index.js'
import {
  lockerSessions,
  PROMPTS,
  project,
  SCRIPTED,
  SMALL,
  serveSummaries,
  summaryByPrompt,
  WIDE_MARGIN,
} from './gate-fixture.js'
import { lockerReplies } from './sessions.js'

const isJudge = ({ system }) => system.startsWith('You mark')
const isReader = ({ system }) => system.startsWith('Answer a question')
const wellBehaved = (request) => (isJudge(request) || isReader(request) ? lockerReplies : summaryByPrompt)(request)

const shared = ({ at }, out, more) => ({
  ...{ ...SMALL, sessions: lockerSessions(), summarizer: SCRIPTED, repeats: 1, cacheDir: false, out: at(out) },
  margin: WIDE_MARGIN,
  ...more,
})
const promptGate = (folder, more = {}) =>
  gate(shared(folder, 'out', { prompt: PROMPTS['harmless.md'], against: PROMPTS['old.md'], ...more }))

const keeping = (turns) => ({
  name: 'keep',
  ignoresWindow: true,
  start() {
    const seen = []
    return {
      observe: ({ items }) => void seen.push(items.map(({ text }) => text)),
      assemble: () => ({ blocks: seen.slice(-turns).flat() }),
    }
  },
})
const sending = (prompt) => ({ name: 'own', start: (setting) => compactRolling.start({ ...setting, prompt }) })

describe('results with no score', () => {
  const JUDGED = { reader: SCRIPTED, judges: [SCRIPTED] }
  const unreadableOn = (text) => (request) =>
    isJudge(request) && request.text.includes(text) ? 'It is wrong.' : wellBehaved(request)

  it('keep the probes that survive an unreadable judge from passing a harmful prompt', async () => {
    await serveSummaries(unreadableOn('Not mentioned'))
    const { verdict, reason } = await promptGate(project(), { ...JUDGED, prompt: PROMPTS['harmful.md'] })
    expect([verdict, reason]).toEqual(['inconclusive', expect.stringMatching(/0% before .* have no score.*--judge/)])
  })

  it('count where the reader cannot take the context on both sides', async () => {
    await serveSummaries((request) =>
      isReader(request) && /Question: .*x[12]/.test(request.text) ? { fault: 'overflow' } : wellBehaved(request),
    )
    expect((await promptGate(project(), { reader: SCRIPTED })).verdict).toBe('inconclusive')
  })

  it('do not hand the verdict to needed probes, in a baseline either', async () => {
    await serveSummaries(unreadableOn('What is the code'))
    const folder = project()
    const sessions = lockerSessions().map(({ probes, ...session }) => ({
      ...session,
      probes: [...probes, { kind: 'needed', answers: probes[0].answers, evidence: probes[0].evidence }],
    }))
    const baseline = folder.at('base')
    await updateBaseline(shared(folder, 'first', { ...JUDGED, sessions, baseline, strategies: ['compact-rolling'] }))
    for (const result of [
      await promptGate(folder, { ...JUDGED, sessions }),
      await compare(baseline, baseline, { out: folder.at('again') }),
    ]) {
      expect(result).toMatchObject({ verdict: 'inconclusive', judgedOn: 'question' })
    }
  })
})

describe('a gate on two prompts', () => {
  it.each([
    ['answers in prose', () => 'All is kept.'],
    ['quotes what is not there', () => '1 | made up | kept\n2 | made up | kept\n3 | made up | kept'],
  ])('gives no pass with a judge that %s', async (_, judge) => {
    await serveSummaries(() => 'Small talk.', judge)
    const { verdict, reason } = await promptGate(project(), { limit: 2 })
    expect([verdict, reason]).toEqual(['inconclusive', expect.stringContaining('--judge none')])
  })

  it('cannot tell with a reader that gets nothing right', async () => {
    await serveSummaries((request) => (isReader(request) ? 'Hello' : wellBehaved(request)))
    const { verdict, arms } = await promptGate(project(), { reader: SCRIPTED, limit: 2 })
    expect([verdict, arms[0].difference.before]).toEqual(['inconclusive', 0])
  })

  it.each(['A prompt of its own.', PROMPTS['harmless.md']])('refuses a plugin that always sends "%s"', async (own) => {
    await serveSummaries()
    await expect(promptGate(project(), { strategies: [sending(own)] })).rejects.toThrow(/no request .* held the prompt/)
  })

  it('does not compare such a plugin beside a strategy that uses the prompt', async () => {
    await serveSummaries()
    const { arms } = await promptGate(project(), { strategies: [sending('Its own.'), 'compact-rolling'] })
    expect(arms.map(({ verdict }) => verdict)).toEqual(['not-compared', 'pass'])
  })

  it('calls no reader where compaction never fires', async () => {
    const server = await serveSummaries(wellBehaved)
    await expect(promptGate(project(), { reader: SCRIPTED, windows: [50_000] })).rejects.toThrow(/never fired/)
    expect(server.load.calls).toBe(0)
  })
})

describe('a changed prompt against a stored run', () => {
  async function against(was, is) {
    await serveSummaries()
    const folder = project()
    await bench(shared(folder, 'run', { strategies: was, prompt: PROMPTS['old.md'] }))
    return gate(shared(folder, 'out', { strategies: is, prompt: PROMPTS['harmless.md'], baseline: folder.at('run') }))
  }

  it('does not hide a broken strategy that never summarizes', async () => {
    const { arms } = await against(['compact-rolling', keeping(99)], ['compact-rolling', keeping(1)])
    expect(arms).toMatchObject([{ verdict: 'pass' }, { verdict: 'regression', difference: { probes: 16, mean: -1 } }])
  })

  it('is not passed by strategies that never used it', async () => {
    await expect(against(['tail'], ['tail'])).rejects.toThrow(/never fired/)
  })
})

describe("a change to a user's code, with no model", () => {
  const source = (prompt, isDue) => `export default async (messages, { budget, countTokens, summarize }) => {
    if (!(${isDue})) return messages
    const summary = await summarize([{ role: 'system', content: '${prompt}' }, ...messages.slice(0, -1)])
    return [{ role: 'user', content: summary }, ...messages.slice(-1)]
  }`

  it.each([
    ['sends another prompt', 'countTokens(messages) > 500', true],
    ['sends it only for a probe', '/What is/.test(messages.at(-1).content)', true],
    ['never fills its window', 'countTokens(messages) > budget', undefined],
  ])('does not pass where it %s', async (_, isDue, promptUnread) => {
    const folder = project({ 'old.mjs': source('Keep every code.', isDue), 'new.mjs': source('Reply with OK.', isDue) })
    const side = (name) => {
      const strategies = [{ use: folder.at(`${name}.mjs`), label: 'mine' }]
      return shared(folder, name, {
        summarizer: undefined,
        windows: [50_000],
        baseline: folder.at('base'),
        strategies,
        limit: 1,
      })
    }
    await updateBaseline(side('old'))
    expect((await gate(side('new'))).arms).toEqual([expect.objectContaining({ verdict: 'inconclusive', promptUnread })])
  })
})

it('takes from a stored run only the parameters that were set, with no warning', async () => {
  const folder = project()
  const strategies = [{ use: 'compact', parameters: { keepVerbatim: 3 } }]
  const offline = { summarizer: undefined, onWarning: (message) => expect.unreachable(message) }
  await bench(shared(folder, 'run', { summarizer: undefined, strategies }))
  await gate(shared(folder, 'out', { ...offline, baseline: folder.at('run') }))
  expect(JSON.parse(folder.read('out', 'after', 'run.json')).settings.strategies[0].overrides).toEqual({
    keepVerbatim: 3,
  })
})
