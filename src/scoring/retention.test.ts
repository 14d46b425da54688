import { describe, expect, it } from 'vitest'
import { normalise } from '../text/normalise.js'
import { sharesContentWord } from '../text/words.js'
import { holds, literalOf, summaryHolds, toLiteral } from './retention.js'

describe('retention', () => {
  it.each([
    ['The cap is 1,200 units', '1200', true],
    ['ＰＯＲＴ　５４３３', 'port 5433', true],
    ['Привет, МИР', 'мир', true],
    ['住所は川崎市です', '川崎市', true],
    ['down to −20 °C', '-20', true],
    ['10-20 units', '20', true],
    ['up to +20 °C', '-20', false],
    ['version 3.5', '5', false],
    ['port 54330', '5433', false],
    ['max_retries', 'retries', false],
    ['written in C++', 'C', false],
  ])('%j holds %j: %s', (text, answer, expected) => {
    expect(holds(normalise(text), toLiteral([answer]))).toBe(expected)
  })

  it.each([
    ['Reads go to prod-db-replica.', 'Writes go to prod-db.', false],
    ['Reads go to old-prod-db.', 'Writes go to prod-db.', false],
    ['Reads: prod-db-replica. Writes: prod-db.', 'Writes go to prod-db.', true],
    ['Reads go to prod-db-replica.', 'Reads go to prod-db-replica.', true],
  ])('finds prod-db in %j, for the evidence %j: %s', (text, evidence, expected) => {
    const literal = literalOf({ answers: ['prod-db'] }, normalise(evidence), () => ['prod-db-replica, old-prod-db'])
    expect(holds(normalise(text), literal)).toBe(expected)
  })

  it('needs a cue near the answer where there are cues', () => {
    const literal = toLiteral(['12'], ['workers'])
    expect(holds(normalise('We run 12 of the workers.'), literal)).toBe(true)
    expect(holds(normalise(`12 ${'filler '.repeat(30)} workers`), literal)).toBe(false)
  })

  it.each([
    ['Suggested holding back a tenth.', true],
    ['Withhold a tenth of the price.', true],
    ['It saves about a tenth more.', false],
    ['The price fell by a tenth.', false],
    ['The price that we withhold is not settled. Fuel use rose by about a tenth.', false],
  ])('takes two close words of the question for a cue, in %j: %s', (summary, expected) => {
    const probe = { question: 'What share of the price do we withhold?', answers: ['a tenth'], cues: ['hold back'] }
    const literal = literalOf(probe, normalise('Hold back a tenth.'), () => [])
    expect(summaryHolds(normalise(summary), literal)).toBe(expected)
  })

  it.each([
    [{ answers: ['5433'] }, 'on 5433', '5433 again', true],
    [{ answers: ['4'] }, 'we have 4', '', false],
    [{ answers: ['yes'] }, 'yes', '', false],
    [{ answers: ['4'], cues: ['shards'] }, '4 shards', '4', true],
    [{ answers: ['Oslo'] }, 'in Oslo', '', true],
    [{ answers: ['red'] }, 'it is red', 'a red light', false],
    [{ answers: ['last spring'] }, 'in April', '', false],
  ])('applies to %j in %j, beside %j: %s', (probe, evidence, elsewhere, applies) => {
    expect(
      literalOf(probe, normalise(evidence), (spelling) =>
        [elsewhere].filter((text) => normalise(text).includes(spelling)),
      ) !== undefined,
    ).toBe(applies)
  })

  it('tells a reworded question by its stems, stop words aside', () => {
    expect(sharesContentWord('Who deploys it?', 'It was deployed by CI.')).toBe(true)
    expect(sharesContentWord('Who ships it?', 'It was deployed by CI.')).toBe(false)
  })
})
