import { type BaseMessage, coerceMessageLikeToMessage } from '@langchain/core/messages'
import { ChatOpenAI, convertMessagesToCompletionsMessageParams as toOpenAi } from '@langchain/openai'
import type { FunctionContext } from 'bothways'
import { summarizationMiddleware } from 'langchain'

type Hook = (state: object, runtime: object) => Promise<{ messages: BaseMessage[] } | undefined>

/** LangChain's `summarizationMiddleware` with its own prompt, called as its agent calls it. */
export default async function (all: { role: string; content: string }[], context: FunctionContext) {
  const { budget, countTokens, model } = context
  const system = all.splice(0, all[0]?.role === 'system' ? 1 : 0)
  const room = budget - countTokens(system)
  const { beforeModel } = summarizationMiddleware({
    model: new ChatOpenAI({ model: model.name, apiKey: model.apiKey, configuration: { baseURL: model.baseUrl } }),
    tokenCounter: (messages: BaseMessage[]) => countTokens(toOpenAi({ messages })),
    trigger: { tokens: room },
    keep: { tokens: Math.round(room / 5) },
  })
  const update = await (beforeModel as Hook)({ messages: all.map(coerceMessageLikeToMessage) }, { context: {} })
  // An update starts with the order to remove every message.
  return [...system, ...(update ? toOpenAi({ messages: update.messages.slice(1) }) : all)]
}
