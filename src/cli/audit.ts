import { join } from 'node:path'
import { Command } from 'commander'
import { addSettingFlags, type Flags, optionsOf } from './flags.js'
import { EXIT, printReport } from './output.js'

export function auditCommand(): Command {
  const command = new Command('audit')
    .summary("see whether your agent's real compactions lost anything that mattered")
    .description(
      'Counts the real compactions in transcripts, and lists your instructions that left no trace. With a judge, says what mattered.',
    )
    .argument('[paths...]', 'files or folders in any known format (with none, it names the usual folders)')
  // Secrets are always masked, so there is no --no-redact.
  addSettingFlags(command, { groups: ['sessions', 'calls', 'output'], also: ['judges'], except: ['redact'] })
  const judge = command.options.find(({ long }) => long === '--judge')
  if (judge) judge.description = 'reads each compaction in one call; files:DIR needs no key, only your coding agent'
  return command.option('--estimate', 'print the calls, tokens and dollars, and call nothing').action(run)
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { commandLine, warn } = await import('./terminal.js')
  const options = { ...optionsOf(paths, flags, {}), onWarning: warn }
  if (flags.estimate) {
    const { estimateAudit } = await import('../audit/audit-sessions.js')
    const { estimateText } = await import('../reports/estimate-text.js')
    return printReport(estimateText(await estimateAudit(options)))
  }
  const { audit } = await import('../api/audit.js')
  const { auditText } = await import('../reports/audit/audit-summary.js')
  const { AUDIT_PAGE } = await import('../reports/audit/write-audit.js')
  const result = await audit(options)
  // A suggested command must send nothing that this one left out.
  const input = [...paths, ...(flags.exclude ?? []).flatMap((glob) => ['--exclude', glob])]
  if (flags.limit) input.push('--limit', String(flags.limit))
  const canBeJudged =
    !result.judging && result.sessions.some(({ compactions }) => compactions.some((one) => one.summary))
  const next = [
    canBeJudged && `To learn what mattered, with no key: ${commandLine('audit', ...input, '--judge', 'files:answers')}`,
    result.sessions.length > 0
      ? `Open ${join(result.dir, AUDIT_PAGE)}`
      : `To see what a compaction would lose: ${commandLine('bench', ...input)}`,
  ].flatMap((line) => line || [])
  printReport(auditText(result, next))
  if (result.judging?.failed) process.exitCode = EXIT.incomplete
}
