import { type Fields, fieldsOf } from '../../support/fields.js'
import { withClineRoles } from './cline.js'
import { withShellSteps } from './shell-steps.js'

/** Some agents send tool output as `user`, which shows only in the conversation as a whole. */
export function withHarnessRoles(messages: readonly Fields[]): readonly Fields[] {
  return withClineRoles(withShellSteps(messages.flatMap(itemsOf)))
}

/** A whole reply of the Responses API holds its items in `output`. */
function itemsOf(record: Fields): Fields[] {
  return record.object === 'response' && Array.isArray(record.output) ? record.output.map(fieldsOf) : [record]
}
