import { groupBy } from '../../../support/collections.js'
import type { ImportContext } from '../format.js'
import { stringOf } from './fields.js'

/** One warning, given the type of each record that was skipped. */
export function warnOfUnknown(types: readonly unknown[], context: ImportContext): void {
  if (types.length === 0) return
  const counts = [...groupBy(types, (type) => stringOf(type) ?? 'untyped')]
    .map(([type, records]) => `${type}: ${records.length}`)
    .join(', ')
  context.warn(`skipped ${types.length} ${types.length === 1 ? 'record' : 'records'} of unknown type (${counts}).`)
}
