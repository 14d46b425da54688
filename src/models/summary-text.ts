// The text of a request for a summary: its parts, the size that it asks for, and the prompt's slots.
import { HISTORY_HEADING, PRIOR_END, PRIOR_HEADING } from '../core/summarise-turns.js'

const SIZE_NOTE = /\n\(Keep the summary under \d+ tokens\.\)$/

/** `{name}`, `{{ name }}` or `${name}`, as template languages write it. */
const slot = (names: string): RegExp => new RegExp(String.raw`\{\{\s*(?:${names})\s*\}\}|\$?\{(?:${names})\}`, 'gi')
const HISTORY = '(?:(?:chat|conversation|message)_?)?history|conversation|messages|transcript|new_lines'
const PRIOR = '(?:(?:previous|prior|existing)_?)?summary'

export function sizeNote(tokens: number): string {
  return `\n(Keep the summary under ${tokens} tokens.)`
}

export function partsOf(request: string): { prior: string; history: string } {
  const end = request.startsWith(PRIOR_HEADING) ? request.indexOf(PRIOR_END + HISTORY_HEADING) : -1
  const rest = end < 0 ? request : request.slice(end + PRIOR_END.length)
  return {
    prior: end < 0 ? '' : request.slice(PRIOR_HEADING.length, end),
    history: rest.replace(HISTORY_HEADING, '').replace(SIZE_NOTE, ''),
  }
}

/** The prompt with the request in its slots. Nothing where it has no slot for the history. */
export function filledPrompt(prompt: string, request: string): string | undefined {
  if (!slot(HISTORY).test(prompt)) return undefined
  const { prior, history } = partsOf(request)
  // With no slot of its own, the previous summary stays in front of the history.
  const material = prior && !slot(PRIOR).test(prompt) ? request.replace(SIZE_NOTE, '') : history
  // In one pass, since a history may itself speak of {summary}.
  const filled = prompt.replace(slot(`${HISTORY}|${PRIOR}`), (found) => (slot(HISTORY).test(found) ? material : prior))
  return filled + (SIZE_NOTE.exec(request)?.[0] ?? '')
}

/** A prompt's own words: what is left of it when a program has filled its slots, whatever their names. */
export function fixedPartsOf(prompt: string): string[] {
  return prompt.split(/\$?\{+\s*\w*\s*\}+|[{}]/).flatMap((part) => part.trim() || [])
}

export function holdsPrompt(request: string, prompt: string): boolean {
  return fixedPartsOf(prompt).every((part) => request.includes(part))
}
