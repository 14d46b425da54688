import type { FunctionContext } from 'bothways'
import OpenAI from 'openai'

/** When the messages no longer fit, a summary takes the place of all but the pending one. */
export default async function (messages: OpenAI.ChatCompletionMessageParam[], context: FunctionContext) {
  const { budget, countTokens, prompt, model } = context
  if (countTokens(messages) <= budget) return messages
  const start = messages[0]?.role === 'system' ? 1 : 0
  const pending = messages.findLastIndex(({ role }) => role !== 'tool') // A result stays with its call.
  const { choices } = await new OpenAI({ baseURL: model.baseUrl, apiKey: model.apiKey }).chat.completions.create({
    model: model.name,
    messages: [...messages.slice(start, pending), { role: 'user', content: prompt }],
  })
  return messages.toSpliced(start, pending - start, { role: 'user', content: choices[0]?.message.content ?? '' })
}
