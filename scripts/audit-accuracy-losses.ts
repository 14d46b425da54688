// How many known losses the audit reports: those labelled in real summaries, or with --cuts, those made by a cut.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/audit-accuracy-losses.ts [--cuts] [--judge SPEC]
import { parseArgs } from 'node:util'
import type { AuditedDetail } from '../src/audit/audit-result.js'
import { auditSession } from '../src/audit/audit-session.js'
import { openJudge } from '../src/audit/judge.js'
import { redactSession } from '../src/privacy/redact.js'
import { modelsOptions } from '../src/run/named-models.js'
import { loadTokenizer } from '../src/text/tokenizer.js'
import { contentWords } from '../src/text/words.js'
import { withCut } from './audit-accuracy/cut-summaries.js'
import { type Label, readLabelled } from './audit-accuracy/labels.js'

const { values } = parseArgs({ options: { cuts: { type: 'boolean' }, judge: { type: 'string' } } })
const data = process.env.BOTHWAYS_DATA
if (!data) throw new Error('BOTHWAYS_DATA must name the folder that holds real-compactions/.')
const countTokens = await loadTokenizer()
const judge = values.judge ? openJudge(values.judge, modelsOptions({}), countTokens) : undefined

/** A first guess, by the share of words in common. The figures in the docs come from reading what is printed. */
function likeness({ text }: AuditedDetail, { quote = '', probe }: Label): number {
  const [found, wanted] = [new Set(contentWords(text)), new Set(contentWords(quote || probe.answers.join(' ')))]
  return [...wanted].filter((word) => found.has(word)).length / Math.min(found.size, wanted.size)
}

const lines: string[] = []
for (const labelled of readLabelled(data)) {
  const absent = labelled.labels.filter(({ label, priority }) => label === 'absent' && priority === 'must')
  const cases = values.cuts ? [withCut(labelled) ?? []].flat() : absent.map((label) => ({ ...labelled, label }))
  for (const { session, label } of cases) {
    // What an earlier summary dropped is reported there, but a cut is to be found at its own compaction.
    const isCopy = (session.compactions ?? []).map((_, index) =>
      values.cuts ? index + 1 !== label.compaction : index + 1 > label.compaction,
    )
    const { details } = await auditSession(redactSession(session).session, { isCopy, countTokens, judge })
    const [found] = details
      .filter((one) => likeness(one, label) >= 0.5)
      .sort((a, b) => likeness(b, label) - likeness(a, label))
    const name = `${labelled.heldOut ? 'set aside' : 'tuning'} ${session.id} ${label.probe.id}`
    lines.push(`${found ? 'reported' : 'missed'}, ${name}: ${label.quote ?? label.probe.answers[0]}`)
    for (const { harm, kind, text } of found ? [found] : details) lines.push(`    ${harm ?? kind}: ${text}`)
  }
}
try {
  judge?.finish()
  console.log(lines.join('\n'))
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 3
}
