import { isFields } from '../sessions/formats/parts/fields.js'

export function roleFault(role: unknown): string {
  return role === undefined ? 'has no role' : `has the unknown role ${JSON.stringify(role)}`
}

/** Content is a string, or a list of parts whose types match `types`. */
export function contentFault(content: unknown, types: RegExp): string | undefined {
  if (typeof content === 'string') return undefined
  if (!Array.isArray(content)) return 'has content that is neither a string nor a list of parts'
  for (const part of content) {
    if (!isFields(part) || typeof part.type !== 'string') return 'has a part with no type'
    if (!types.test(part.type)) return `has a "${part.type}" part, which does not belong there`
    if (part.type === 'text' && typeof part.text !== 'string') return 'has a text part with no text'
  }
  return undefined
}
