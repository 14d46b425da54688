import { expect, it } from 'vitest'
import { verdictOnComparison } from './claims.js'

it.each([
  ['for for', 'neither for', false, 'holds'],
  ['', 'for for', true, 'holds'],
  ['for neither', 'for for', false, 'inconclusive'],
  ['for for', 'for against', false, 'inconclusive'],
  ['against for', 'neither neither', false, 'inconclusive'],
  ['', 'against against', false, 'inconclusive'],
  ['against for', 'against for', true, 'inconclusive'],
  ['against for', 'against for', false, 'does not hold'],
  ['', '', false, 'not measured'],
])('with the cut "%s", the others "%s" and doubt %s, a claim is: %s', (cut, others, inDoubt, verdict) => {
  const leans = (text) => text.split(' ').filter(Boolean)
  for (const whole of [['for'], ['against']]) {
    expect(verdictOnComparison({ whole, cut: leans(cut), others: leans(others) }, inDoubt)).toBe(verdict)
  }
})
