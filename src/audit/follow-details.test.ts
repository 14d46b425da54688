import { expect, it } from 'vitest'
import { auditSteps, compacted, compactedSession, countWords, idle } from '../../test/audit-fixture.js'
import { assistant, user } from '../../test/sessions.js'
import { parseSession } from '../sessions/parse-session.js'
import { followDetails } from './follow-details.js'
import { toHistory } from './history.js'

/** The fate of a choice, under a rule that finds so much of its point and half of its whole text. */
async function fateWith(support) {
  const point = 'Shall I use SQLite?'
  const steps = [assistant(point), user('yes'), compacted('Rain.'), idle(1)]
  const history = toHistory(parseSession(compactedSession(steps)), countWords)
  const choice = { kind: 'decision', point, text: `${point} (User: yes)`, item: history.timeline.items[0], weight: 1 }
  const find = ({ statement }) =>
    statement.includes('(User: yes)') ? { fate: 'unclear', support: 0.5 } : { fate: 'lost', support }
  const [{ fates }] = await followDetails(history, { detailsBefore: () => [choice], find })
  return fates[0].fate
}

it('calls a narrow loss unclear where much of the whole text is kept', async () => {
  expect([await fateWith(0.3), await fateWith(0.1)]).toEqual(['unclear', 'lost'])
})

it('doubts a near miss of a lesser detail in a first summary, but not a changed figure', async () => {
  const fateIn = async (summary, said) =>
    (await auditSteps([user(said), assistant('Ok.'), compacted(summary), idle(1)])).details[0].fates[0].fate
  const remark = 'The nightly export writes its invoices to the archive bucket in Frankfurt.'
  expect(await fateIn('Invoices are exported. It rained.', remark)).toBe('unclear')
  expect(await fateIn('It rained.', remark)).toBe('lost')
  expect(await fateIn('The export holds 900 invoices.', 'The export holds 400 invoices.')).toBe('lost')
})
