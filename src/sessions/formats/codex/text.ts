import { blocksOf, textOf } from '../parts/content.js'

const INJECTED = [
  /^<([a-z]+(?:_[a-z]+)+|skill)(?:\s[^>]*)?>[\s\S]*<\/\1>$/,
  /^# AGENTS\.md instructions/,
  /^Warning: (apply_patch was requested|The maximum number of unified exec)/,
  /^(Another language model started to solve|You were originally given instructions from a user)/,
]
export const IMAGE_WRAPPER = /^<\/?image\b[^>]*>$/
const IDE_CONTEXT = /^(# Context from my IDE setup:[\s\S]*?## My request for Codex:)\s*([\s\S]*)$/

/** Parts a `user` message into the harness's text and the person's. `typed` is all that events say a person typed. */
export function splitUserMessage(content: unknown, typed: ReadonlySet<string>): { harness: string; person: string } {
  const harness: string[] = []
  const person: string[] = []
  for (const text of blocksOf(content).map(textOf)) {
    const bare = text.trim()
    const [, ideContext, request = ''] = IDE_CONTEXT.exec(bare) ?? []
    if (ideContext) {
      harness.push(ideContext)
      person.push(request)
    } else if (!typed.has(bare) && INJECTED.some((pattern) => pattern.test(bare))) {
      harness.push(text)
    } else if (!IMAGE_WRAPPER.test(bare)) {
      person.push(text)
    }
  }
  return { harness: harness.join('\n'), person: person.join('\n') }
}
