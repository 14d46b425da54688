import { expect, it } from 'vitest'
import { copyOf, isSameJson } from './json.js'

it('a copy equals its value until that is edited', () => {
  const message = { content: [{ type: 'image', image: new Uint8Array(4) }], name: undefined }
  const copy = copyOf(message)
  expect(isSameJson(message, copy)).toBe(true)
  message.content[0].type = 'file'
  expect(isSameJson(message, copy)).toBe(false)
})

it.each([
  ['a field in the place of an undefined one', { name: 'a' }, { id: undefined }],
  ['other bytes', { data: new ArrayBuffer(1) }, { data: new ArrayBuffer(9) }],
  ['another date', { at: new Date(0) }, { at: new Date(1) }],
])('%s is a difference', (_name, value, other) => {
  expect(isSameJson(value, copyOf(other))).toBe(false)
})
