import { describe, expect, it } from 'vitest'
import { auditSteps, calling, compacted, idle, running } from '../../test/audit-fixture.js'
import { assistant, user } from '../../test/sessions.js'
import { worstLosses } from './worst-losses.js'

const RULE = 'Never push to the main branch.'
const told = [user(RULE), assistant('Understood.')]
const talk = idle(8)
const ruleOf = ({ details }) => details.find(({ text }) => text.includes(RULE))

describe('following a detail', () => {
  it('blames the summary that dropped it, and lists the loss once', async () => {
    const audited = await auditSteps([told, compacted(RULE), talk, compacted('Rain.'), talk, compacted('Sun.'), talk])
    expect(ruleOf(audited)).toMatchObject({
      said: { id: 'm1', turn: 1, by: 'user' },
      lostIn: 2,
      fates: [
        { compaction: 1, compactionsSince: 1, fate: 'kept' },
        { compaction: 2, compactionsSince: 2, fate: 'lost' },
        { compaction: 3, compactionsSince: 3, fate: 'lost' },
      ],
    })
    expect(worstLosses([audited], 10).filter(({ detail }) => detail.text.includes(RULE))).toHaveLength(1)
  })

  it('counts compactions from where it was said', async () => {
    const audited = await auditSteps([talk, compacted('Rain.'), told, compacted('Sun.'), talk])
    expect(ruleOf(audited).fates).toMatchObject([{ compaction: 2, compactionsSince: 1 }])
  })

  it('does not look past a compaction that falls inside a turn', async () => {
    const audited = await auditSteps([talk, user('One moment.'), compacted('Rain.'), told])
    expect(ruleOf(audited)).toBeUndefined()
  })

  it.each([
    ['a kept message', compacted('Rain.', { kept: ['m1'] })],
    ['what was put back', compacted('Rain.', { putBack: `Project notes: ${RULE}` })],
  ])('finds it in %s', async (_, compaction) => {
    expect(ruleOf(await auditSteps([told, talk, compaction, talk])).fates).toMatchObject([{ fate: 'kept' }])
  })

  it('judges nothing by a summary that cannot be read', async () => {
    const audited = await auditSteps([told, compacted(undefined), talk])
    expect(audited).toMatchObject({ details: [], compactions: [{ fates: undefined, tokensAfter: undefined }] })
  })

  it('shows where a lost detail came up again', async () => {
    const audited = await auditSteps([told, compacted('Rain.'), assistant(`I found a note. ${RULE}`)])
    expect(ruleOf(audited).saidAgain).toMatchObject({ place: { id: 'm3' } })
  })

  it('keeps to the limit of details', async () => {
    const rules = [
      user(`${RULE} Always ask me before deleting any file. Do not use mocks in tests.`),
      assistant('Yes.'),
    ]
    const { compactions } = await auditSteps([rules, compacted('Rain.'), talk], { details: 2 })
    expect(compactions[0].fates).toEqual({ kept: 0, unclear: 0, lost: 2 })
  })
})

describe('tokens', () => {
  it('counts what the agent had on each side, and not what an earlier compaction took', async () => {
    const exchange = [user('one two'), assistant('three')]
    const { compactions } = await auditSteps([exchange, compacted('a'), exchange, compacted('b c'), exchange])
    // Each message counts its role too.
    expect(compactions).toMatchObject([
      { tokensBefore: 5, tokensAfter: 1 },
      { tokensBefore: 6, tokensAfter: 2 },
    ])
  })

  const read = (file_path, more = {}) => calling('Read', { file_path, ...more }, 'word '.repeat(100))
  const rereads = async (...steps) => {
    const [{ rereadBefore, rereadAfter }] = (await auditSteps([user('Look.'), ...steps])).compactions
    return [rereadBefore, rereadAfter].map(({ tokens }) => Math.floor(tokens / 100))
  }

  it('counts files read again on each side of a compaction', async () => {
    const after = [read('a'), read('b'), read('c'), running('cat b', 'word '.repeat(100))]
    expect(await rereads(read('a'), read('b'), read('a'), compacted('Read.'), after)).toEqual([1, 3])
  })

  it('counts neither the next page of a file nor a read 21 turns on', async () => {
    const pages = [read('a', { limit: 50 }), compacted('Read.'), read('a', { offset: 51, limit: 50 })]
    expect(await rereads(...pages)).toEqual([0, 0])
    expect(await rereads(read('a'), compacted('Read.'), idle(19), read('a'))).toEqual([0, 1])
    expect(await rereads(read('a'), compacted('Read.'), idle(20), read('a'))).toEqual([0, 0])
  })
})
