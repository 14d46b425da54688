import { expect, it } from 'vitest'
import { isRemote, parseSpec } from './endpoint.js'

it("keeps the colons and the case of a model's name", () => {
  expect(parseSpec(' OpenAI: Qwen/qwen3:8b')).toEqual({ provider: 'openai', model: 'Qwen/qwen3:8b' })
})

it.each([
  ['http://localhost:11434/v1', false],
  ['http://127.0.0.1:8080', false],
  ['http://[::1]:8080', false],
  ['https://localhost.example.com/v1', true],
  ['https://127.0.0.1.example.com/v1', true],
])('takes %s as remote: %s', (baseUrl, remote) => {
  expect(isRemote('openai:any', { baseUrl })).toBe(remote)
})
