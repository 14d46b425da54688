import { generateText, isStepCount, type LanguageModel, type ModelMessage, type ToolSet } from 'ai'
import { contextManager } from 'bothways/agent'

/** A tool loop whose requests never pass `budget` tokens, and which can search what they leave out. */
export async function work(model: LanguageModel, tools: ToolSet, prompt: string, budget: number): Promise<string> {
  const manage = await contextManager({ format: 'ai-sdk', budget })
  let history: ModelMessage[] = []
  const { text } = await generateText({
    model,
    prompt,
    tools: {
      ...tools,
      search_history: { ...manage.searchTool, execute: (input: { query: string }) => manage.search(history, input) },
    },
    stopWhen: isStepCount(100),
    async prepareStep({ initialMessages, responseMessages }) {
      // `messages` would be the last request, and the manager needs the originals.
      history = [...initialMessages, ...responseMessages]
      return { messages: await manage(history) }
    },
  })
  return text
}
