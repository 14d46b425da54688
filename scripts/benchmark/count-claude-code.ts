// The floor for a run on Claude Code transcripts: parse each line, and count each text, call and result once.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base'

type Content = string | { type: string; text?: string; name?: string; input?: unknown; content?: Content }[]

const AS_TEXT = { disallowedSpecial: new Set<string>() }

function textsOf(content: Content = []): string[] {
  if (typeof content === 'string') return [content]
  return content.flatMap((block) =>
    block.type === 'tool_use' ? `${block.name} ${JSON.stringify(block.input)}` : textsOf(block.text ?? block.content),
  )
}

/** Real transcripts have the odd line that is cut short, or run together with the next. */
function parse(line: string): { message?: { content?: Content }; isSidechain?: boolean } {
  try {
    return JSON.parse(line)
  } catch {
    return {}
  }
}

const folder = process.argv[2] ?? ''
let tokens = 0
for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.jsonl')) continue
  for (const line of readFileSync(join(folder, name), 'utf8').split('\n')) {
    const { message, isSidechain } = parse(line)
    // A run leaves out what subagents say, so counting it here would flatter the ratio.
    if (!isSidechain) for (const text of textsOf(message?.content)) tokens += countTokens(text, AS_TEXT)
  }
}
console.log(tokens)
