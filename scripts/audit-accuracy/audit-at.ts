// Audits chosen compactions, with the judge that the command line names.
import { parseArgs } from 'node:util'
import type { AuditedDetail } from '../../src/audit/audit-result.js'
import { auditSession } from '../../src/audit/audit-session.js'
import { openJudge } from '../../src/audit/judge.js'
import { redactSession } from '../../src/privacy/redact.js'
import { modelsOptions } from '../../src/run/named-models.js'
import type { Session } from '../../src/sessions/session.js'
import { messageOf } from '../../src/support/errors.js'
import { loadTokenizer } from '../../src/text/tokenizer.js'

export const data = process.env.BOTHWAYS_DATA ?? ''
if (!data) throw new Error('BOTHWAYS_DATA must name the folder that holds real-compactions/.')

const { values } = parseArgs({ options: { judge: { type: 'string' } } })
const countTokens = await loadTokenizer()
const judge = values.judge ? openJudge(values.judge, modelsOptions({}), countTokens) : undefined

/** `isWanted` takes a compaction's number, from 1. */
export async function auditAt(session: Session, isWanted: (number: number) => boolean): Promise<AuditedDetail[]> {
  const isCopy = (session.compactions ?? []).map((_, index) => !isWanted(index + 1))
  return (await auditSession(redactSession(session).session, { isCopy, countTokens, judge })).details
}

export function printOnceAnswered(lines: readonly string[]): void {
  try {
    judge?.finish()
    console.log(lines.join('\n'))
  } catch (error) {
    console.error(messageOf(error))
    process.exitCode = 3
  }
}
