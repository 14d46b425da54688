// How many of the important details that real summaries lost the audit reports.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/audit-accuracy-losses.ts [--judge SPEC]
import type { AuditedDetail } from '../src/audit/audit-result.js'
import { contentWords } from '../src/text/words.js'
import { auditAt, data, printOnceAnswered } from './audit-accuracy/audit-at.js'
import { type Label, readLabelled } from './audit-accuracy/labels.js'

/** A first guess, by the share of words in common. The figures in the docs come from reading what is printed. */
function likeness({ text }: AuditedDetail, { quote = '', probe }: Label): number {
  const [found, wanted] = [new Set(contentWords(text)), new Set(contentWords(quote || probe.answers.join(' ')))]
  return [...wanted].filter((word) => found.has(word)).length / Math.min(found.size, wanted.size)
}

const lines: string[] = []
for (const { session, labels, heldOut } of readLabelled(data)) {
  for (const label of labels.filter(({ label, priority }) => label === 'absent' && priority === 'must')) {
    // What an earlier summary dropped is reported there.
    const details = await auditAt(session, (number) => number <= label.compaction)
    const [found] = details
      .filter((one) => likeness(one, label) >= 0.5)
      .sort((a, b) => likeness(b, label) - likeness(a, label))
    const name = `${heldOut ? 'set aside' : 'tuning'} ${session.id} ${label.probe.id}`
    lines.push(`${found ? 'reported' : 'missed'}, ${name}: ${label.quote ?? label.probe.answers[0]}`)
    for (const { harm, kind, text } of found ? [found] : details) lines.push(`    ${harm ?? kind}: ${text}`)
  }
}
printOnceAnswered(lines)
