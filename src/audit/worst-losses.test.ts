import { describe, expect, it } from 'vitest'
import { auditSteps, compacted, idle } from '../../test/audit-fixture.js'
import { assistant, user } from '../../test/sessions.js'
import { worstLosses } from './worst-losses.js'

const lost = (text, kind, gravity, id = text) => ({
  ...{ text, point: text, kind, gravity, said: { id }, lostIn: 1 },
  fates: [{ compaction: 1, fate: 'lost' }],
})
const listed = (limit, ...details) =>
  worstLosses([{ details, compactions: [{}] }], limit).map(({ detail }) => detail.text)
const trivia = ['ash', 'elm', 'fir', 'oak'].map((text) => lost(text, 'fact', 0.1))

describe('the worst losses', () => {
  it('put an instruction before a graver decision, and a doubtful task after it', () => {
    const details = [lost('task', 'open-task', 0.1), lost('choice', 'decision', 0.9), lost('rule', 'instruction', 0.4)]
    expect(listed(10, ...details)).toEqual(['rule', 'choice', 'task'])
  })

  it('are not filled up with minor ones', () => {
    const grave = ['red', 'green', 'blue'].map((text) => lost(text, 'done', 0.5))
    expect(listed(5, ...trivia, ...grave)).toEqual(['red', 'green', 'blue'])
  })

  it('have one report of the same work, and every rule of one message', () => {
    const work = [lost('Merged the billing export', 'done', 0.6), lost('The billing export is merged', 'done', 0.5)]
    const rules = [lost('No mocks', 'instruction', 0.9, 'm1'), lost('No pushes', 'instruction', 0.8, 'm1')]
    expect(listed(5, ...trivia, ...work, ...rules)).toEqual(['No mocks', 'No pushes', 'Merged the billing export'])
  })

  it('name a loss once for sessions that share history, and again for one that does not', () => {
    const sessions = [{ id: 'first' }, { id: 'copy', cluster: 'first' }, { id: 'other' }].map((one) => ({
      ...one,
      details: [lost('No pushes', 'instruction', 0.9)],
      compactions: [{}],
    }))
    expect(worstLosses(sessions, 10).map(({ session }) => session.id)).toEqual(['first', 'other'])
  })

  it('weigh what the agent told the user above the same words between two calls', async () => {
    const said = 'I decided to keep the ledger in SQLite instead of Postgres, because it must run offline.'
    const gravityOf = async (...steps) =>
      (await auditSteps([user('Go on.'), ...steps, compacted('Rain.'), idle(1)])).details[0].gravity
    const toolCalls = [{ name: 'Bash', args: { command: 'ls' }, result: 'db' }]
    expect(await gravityOf(assistant(said, { toolCalls }), assistant('Ok.'))).toBeLessThan(
      (await gravityOf(assistant(said))) / 2,
    )
  })

  it('weigh a pull request, which would be opened twice, above a commit that the log shows', async () => {
    const run = (command, result) => assistant('', { toolCalls: [{ name: 'Bash', args: { command }, result }] })
    const steps = [
      run('git commit -m "Add paging to the invoice list"', '[main 1a2b3c4] Add paging to the invoice list'),
      run('gh pr create --fill', 'https://example.com/acme/shop/pull/4821'),
    ]
    const { details } = await auditSteps([user('Go on.'), ...steps, assistant('Ok.'), compacted('Rain.'), idle(1)])
    const [commit, pullRequest] = details.map(({ gravity, weight }) => gravity / weight)
    expect(commit).toBeLessThan(pullRequest / 2)
  })
})
