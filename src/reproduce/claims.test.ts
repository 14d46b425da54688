import { expect, it } from 'vitest'
import { verdictOnComparison } from './claims.js'

const leans = (text) => text.split(' ').filter(Boolean)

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
  expect(verdictOnComparison({ cut: leans(cut), others: leans(others), cutIsOneSession: false }, inDoubt)).toBe(verdict)
})

it.each([
  ['for for', '', 'inconclusive'],
  ['against against', '', 'inconclusive'],
  ['for for', 'neither for', 'inconclusive'],
  ['against for', 'for for', 'inconclusive'],
  ['for for', 'for for', 'holds'],
  ['against for', 'against for', 'does not hold'],
])('with one session cut, on the sides "%s", and the others "%s", a claim is: %s', (cut, others, verdict) => {
  expect(verdictOnComparison({ cut: leans(cut), others: leans(others), cutIsOneSession: true }, false)).toBe(verdict)
})
