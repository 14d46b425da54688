// The floor for reader calls: the same SDK, streamed, 16 at a time, with nothing else done.
import OpenAI from 'openai'

const client = new OpenAI()
const history = 'The quick brown fox jumps over the lazy dog. '.repeat(180)
let left = Number(process.argv[2])

async function callUntilDone(): Promise<void> {
  while (left-- > 0) {
    const messages = [{ role: 'user' as const, content: `${history}${left}` }]
    const stream = await client.chat.completions.create({ model: 'm', max_tokens: 512, stream: true, messages })
    for await (const chunk of stream) void chunk
  }
}

await Promise.all(Array.from({ length: 16 }, callUntilDone))
