import { isObject } from './has-fields.js'

/** What people write for a field when they have not looked it up. */
const OTHER_NAMES = new Map(
  Object.entries({
    system: ['systemprompt', 'instructions'],
    messages: ['turns', 'history'],
    content: ['text', 'message'],
    at: ['timestamp', 'time', 'date', 'createdat'],
    toolCalls: ['calls', 'tooluses', 'functioncall'],
    args: ['arguments', 'input', 'parameters', 'params'],
    result: ['output', 'response'],
    probes: ['questions'],
    kind: ['type', 'category'],
    answers: ['expected'],
  }),
)

/** Letter case, spaces, "_" and "-" do not tell field names apart. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

/** The value of a field, however its name is written. */
export function fieldOf(value: unknown, name: string): unknown {
  if (!isObject(value)) return undefined
  return name in value ? value[name] : Object.entries(value).find(([key]) => foldName(key) === foldName(name))?.[1]
}

/** The field that an unknown name was probably meant to be. */
export function intendedField(name: string, fields: readonly string[]): string | undefined {
  const folded = foldName(name)
  return fields.find((field) => OTHER_NAMES.get(field)?.includes(folded) || isOneSlipApart(folded, foldName(field)))
}

/** One letter added, left out or changed, or two swapped. */
function isOneSlipApart(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 4) return false
  let same = 0
  while (same < a.length && a[same] === b[same]) same++
  const [restA, restB] = [a.slice(same), b.slice(same)]
  const swapped = restA.charAt(1) + restA.charAt(0) + restA.slice(2)
  return restA.slice(1) === restB || restA === restB.slice(1) || restA.slice(1) === restB.slice(1) || swapped === restB
}
