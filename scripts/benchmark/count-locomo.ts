// The floor for an offline run: parse a LoCoMo file, and count each message once.
import { readFileSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base'

const samples: { conversation: Record<string, unknown> }[] = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'))
let tokens = 0
for (const { conversation } of samples) {
  const turns: { speaker: string; text: string }[] = Object.values(conversation).filter(Array.isArray).flat()
  for (const { speaker, text } of turns) tokens += countTokens(`${speaker}: ${text}`)
}
console.log(tokens)
