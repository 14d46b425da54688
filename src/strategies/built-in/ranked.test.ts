import { expect, it } from 'vitest'
import { loadTokenizer, rememberCounts } from '../../text/tokenizer.js'
import { toTurns } from '../../turns/to-turns.js'
import { ranked } from './ranked.js'

const countTokens = rememberCounts(await loadTokenizer())
const user = (content, more = {}) => ({ role: 'user', content, ...more })
const assistant = (content, more = {}) => ({ role: 'assistant', content, ...more })
const call = (name, args, result) => assistant('Looking.', { toolCalls: [{ name, args, result }] })
const times = (length, make) => Array.from({ length }, (_, place) => make(place))
const chatter = (from) =>
  times(60, (place) => [user(`Weigh crate ${from + place} next.`), assistant('That crate is weighed.')]).flat()
const amid = (...messages) => [...chatter(100), ...messages, ...chatter(200)]
const log = (line) => times(2000, (place) => (place === 1200 ? line : `worker ${place} finished`)).join('\n')

async function contextFor(messages, query, budget, strategy = ranked) {
  const memory = strategy.start({ capacity: budget, countTokens, summarize: () => expect.unreachable() })
  for (const turn of toTurns(messages, countTokens)) await memory.observe(turn)
  return (await memory.assemble(query, budget)).blocks.join('')
}

it('keeps all of a history that fits', async () => {
  expect(await contextFor([user('Hello.'), assistant('Hi.')], 'weather', 100)).toBe('user: Hello.\nassistant: Hi.\n')
})

it('keeps the recent turns, though the query is about something else', async () => {
  const messages = [...amid(user('The boiler is old.')), user('Thanks.'), assistant('Goodbye.')]
  expect(await contextFor(messages, 'boiler', 100)).toMatch(/boiler is old.*user: Thanks.\nassistant: Goodbye.\n$/s)
})

it.each([
  ['another form of a word', 'We are migrating on Friday.', 'When do we migrate?'],
  ['a part of an identifier', 'I set maxRetryCount to 7.', 'What is the retry count?'],
  ['a part of a path', 'It is in src/billing/ledger.py.', 'Open the ledger'],
  ['a number', 'That came to 12,480 in all.', 'Why 12480?'],
  ['Japanese', '新しい倉庫は川崎にあります。', '倉庫はどこですか'],
  ['Russian', 'Склад находится в Твери.', 'Где склад?'],
])('finds a message by %s', async (_, content, query) => {
  const byWordsAlone = ranked.with({ salienceWeight: 0, nameWeight: 0 })
  expect(await contextFor(amid(user(content)), query, 80, byWordsAlone)).toContain(content)
})

it('keeps the reply to a message that matches', async () => {
  const messages = amid(user('Which colour shall the shed be?'), assistant('Teal.'))
  expect(await contextFor(messages, 'shed colour', 300)).toContain('Teal.')
})

it('keeps the matching part of a large result, under its call', async () => {
  const messages = amid(call('bash', { command: 'cat jobs.log' }, log('checksum mismatch on volume 9')))
  expect(await contextFor(messages, 'Which volume had a bad checksum?', 300)).toMatch(
    /\[from tool bash\(command: cat jobs.log\)\]\n….*checksum mismatch on volume 9/s,
  )
})

it('excerpts a huge recent result, and still recalls an old message', async () => {
  const messages = [...amid(user('The gate code is 4471.')), call('bash', { command: 'cat jobs.log' }, log('ok'))]
  expect(await contextFor(messages, 'gate code', 500)).toMatch(/gate code is 4471.*cat jobs.log.*worker \d+ finished/s)
})

it('keeps a long message whole when it is the best match', async () => {
  const content = `The itinerary:\n${times(60, (day) => `Day ${day} is for walking.`).join('\n')}`
  expect(
    await contextFor([...amid(assistant(content)), ...chatter(300), ...chatter(400)], 'itinerary', 2500),
  ).toContain(content)
})

it('keeps the later of two values when there is room for one', async () => {
  const messages = [...amid(user('The timeout is 30 seconds.')), ...amid(user('The timeout is 45 seconds.'))]
  expect(await contextFor(messages, 'What is the timeout?', 12)).toBe('user: The timeout is 45 seconds.\n')
})

it('follows a match to a later change that has no word of the query', async () => {
  const messages = [...amid(user('The venue is Harbour Hall.')), ...amid(user('Not Harbour Hall: the Annex.'))]
  const plain = ranked.with({ salienceWeight: 0, neighbourWeight: 0, episodeWeight: 0 })
  expect(await contextFor(messages, 'Which venue?', 60, plain)).toContain('the Annex')
  expect(await contextFor(messages, 'Which venue?', 60, plain.with({ followUpWeight: 0 }))).not.toContain('the Annex')
})

it('keeps a standing instruction against a flood of matches', async () => {
  const messages = [user('Never push to main.'), call('bash', {}, log('ok')), ...amid()]
  expect(await contextFor(messages, 'Weigh the next crate', 200)).toContain('Never push to main.')
})

it('prefers the words of the speaker whom the query names', async () => {
  const says = (speaker, pet) => amid(user(`My pet is a ${pet}.`, { speaker }))
  const messages = [...says('Baker', 'cat'), ...says('Tailor', 'dog')]
  expect(await contextFor(messages, 'What pet has Baker?', 12)).toBe('Baker: My pet is a cat.\n')
})

it('prefers what was said on the date that the query names', async () => {
  const on = (day, dish) => amid(user(`We cooked ${dish}.`)).map((one) => ({ ...one, at: `${day}T10:00:00Z` }))
  const messages = [...on('2026-01-05', 'rice'), ...on('2026-02-09', 'soup')]
  expect(await contextFor(messages, 'What was cooked on 5 January?', 20)).toContain('rice')
})

it('keeps a path that the agent kept using, for a query that does not name it', async () => {
  const reads = times(5, () => call('read', { path: 'lib/rate_table.go' }, 'ok'))
  expect(await contextFor(amid(...reads), 'Go on.', 200)).toContain('lib/rate_table.go')
})
