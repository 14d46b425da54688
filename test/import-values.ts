import type { Draft } from '../src/sessions/formats/format.js'
import { TRANSCRIPT_FORMATS } from '../src/sessions/read/recognise-format.js'

/** Imports the values of one file as the loader does, but leaves the drafts as the format wrote them. */
export function importValues(values: unknown[]): { drafts: Draft[]; warnings: string[] } {
  const warnings: string[] = []
  const context = { file: 'test.jsonl', warn: (message: string) => void warnings.push(message) }
  const [format] = values.flatMap((value) => TRANSCRIPT_FORMATS.filter(({ recognises }) => recognises(value)))
  if (!format) return { drafts: [], warnings }
  if (format.unit === 'file') return { drafts: [tidied(format.read(values, context))], warnings }
  return { drafts: values.map((value) => tidied(format.read(value, context))), warnings }
}

/** Without the empty fields, which the loader drops too. */
function tidied(draft: Draft): Draft {
  const filled = <T extends object>(fields: T): T =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => (value ?? '').length !== 0)) as T
  return { ...filled({ ...draft, compactions: draft.compactions?.map(filled) }), messages: draft.messages }
}

export function spoken(draft: Draft): string[] {
  return draft.messages.map(({ role, content }) => `${role}: ${content}`)
}
