import { expect, it } from 'vitest'
import { parseSpec } from './endpoint.js'

it("keeps the colons and the case of a model's name", () => {
  expect(parseSpec(' OpenAI: Qwen/qwen3:8b')).toEqual({ provider: 'openai', model: 'Qwen/qwen3:8b' })
})
