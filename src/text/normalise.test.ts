import { expect, it } from 'vitest'
import { isPlain, normalise } from './normalise.js'

it('finds the same words in plain text as it would beside other scripts', () => {
  const plain = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter(isPlain)
  const texts = plain.map((mark) => `A${mark}b 3${mark}5 ${mark}-5 1,000${mark} c#${mark}`)
  expect(plain).toContain('→')
  expect(texts.filter((text) => `${normalise(text)}é ` !== normalise(`${text} é`))).toEqual([])
})
