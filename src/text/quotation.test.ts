import { expect, it } from 'vitest'
import { quotationStandsIn } from './quotation.js'

const TEXT = 'Use port **6543**, and\n  don’t push to `main`. 本番には触らないでください。'

it.each([
  ["use port 6543 and don't push to main", true],
  ['Use port 6543 … push to main', true],
  ['Use port... 6543', true],
  ['本番には触らない', true],
  ['port 654', false],
  ['and push to main', false],
  ['push to main [...] Use port', false],
  ['…', false],
  ['', false],
])('%j stands in the text: %s', (quotation, stands) => {
  expect(quotationStandsIn(quotation, TEXT)).toBe(stands)
})
