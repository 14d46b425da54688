import { groupBy } from '../../support/collections.js'
import { counted, firstFew } from '../wording.js'
import { callsOf, unknownBlocksOf } from './content.js'
import { type Fields, stringOf } from './fields.js'
import type { ImportContext } from './format.js'

/** One warning, given the type of each record that was skipped. */
export function warnOfUnknown(types: readonly unknown[], context: ImportContext): void {
  if (types.length > 0) context.warn(`skipped ${counted(types.length, 'record')} of unknown type (${tally(types)}).`)
}

/** One warning, given each message with its blocks in Anthropic's shape, and the names of other parts that were not read. */
export function warnOfUnknownParts(messages: readonly Fields[], context: ImportContext, others: string[] = []): void {
  const misplaced = messages.flatMap(({ role, content }) => (role === 'assistant' ? [] : callsOf(content)))
  const names = [
    ...messages.flatMap(({ content }) => unknownBlocksOf(content)),
    ...misplaced.map(() => 'call outside a reply'),
    ...others,
  ]
  if (names.length === 0) return
  context.warn(
    `did not understand ${counted(names.length, 'part')} of messages (${tally(names)}). ` +
      'Text or tool calls may be missing, or stand as JSON. Run "import" to see what was read.',
  )
}

function tally(names: readonly unknown[]): string {
  const groups = [...groupBy(names, (name) => stringOf(name)?.slice(0, 40) ?? 'untyped')]
  return firstFew(
    groups.map(([name, all]) => `${name}: ${all.length}`),
    8,
  )
}
