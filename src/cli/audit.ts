import { join } from 'node:path'
import { Command } from 'commander'
import { DETAILS } from '../settings/command-settings.js'
import { addSettingFlags, type Flags, optionsOf, toOption } from './flags.js'
import { EXIT, printReport } from './output.js'

export function auditCommand(): Command {
  const command = new Command('audit')
    .summary("see what your agent's real compactions lost")
    .description('Finds what the real compactions in transcripts lost, and what that cost. It needs no key.')
    .argument('[paths...]', 'files or folders in any known format (with none, it names the usual folders)')
    .addOption(toOption('details', DETAILS))
  // Secrets are always masked, so there is no --no-redact.
  return addSettingFlags(command, {
    groups: ['sessions', 'calls', 'output'],
    also: ['judges'],
    except: ['redact'],
  }).action(run)
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { audit } = await import('../api/audit.js')
  const { auditText } = await import('../reports/audit/audit-text.js')
  const { AUDIT_PAGE } = await import('../reports/audit/write-audit.js')
  const { commandLine, warn } = await import('./terminal.js')
  const result = await audit({ ...optionsOf(paths, flags, {}), onWarning: warn })
  const next =
    result.sessions.length > 0
      ? `Open ${join(result.dir, AUDIT_PAGE)}. Beside it are findings.csv and compactions.csv.`
      : `To see what a compaction would lose: ${commandLine('bench', ...paths)}`
  printReport(auditText(result, [next]))
  if (result.judging?.failed) process.exitCode = EXIT.incomplete
}
