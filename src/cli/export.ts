import { Command } from 'commander'
import { addSettingFlags, type Flags, optionsOf } from './flags.js'
import { print } from './output.js'

export function importCommand(): Command {
  return addSettingFlags(exporting('import', 'importSessions'), { groups: ['sessions'] })
    .summary('convert transcripts to our session format')
    .description('Writes sessions of any known format in ours, one a line.')
}

export function probesCommand(): Command {
  return addSettingFlags(exporting('probes', 'addProbes'), { groups: ['sessions', 'probes', 'calls', 'threads'] })
    .summary('convert transcripts, and add probes')
    .description('Writes sessions in our format with the probes that "bench" would add, to read and edit.')
}

function exporting(name: string, work: 'importSessions' | 'addProbes'): Command {
  return new Command(name)
    .argument('<paths...>', 'files or folders in any known format')
    .requiredOption('--out <file>', 'the JSON Lines file to write')
    .action(async (paths: string[], flags: Flags & { out: string }) => {
      const { withTerminal } = await import('./terminal.js')
      const { plural } = await import('../text/figures.js')
      const library = await import('../api/export-sessions.js')
      const options = { ...optionsOf(paths, flags, {}), out: flags.out }
      const { sessions, messages, toolCalls, compactions, probes, skipped } = await withTerminal(library[work], options)
      const parts = [
        plural(messages, 'message'),
        plural(toolCalls, 'tool call'),
        plural(compactions, 'compaction'),
        plural(probes, 'probe'),
      ]
      print(`Wrote ${plural(sessions, 'session')} to ${flags.out}: ${parts.join(', ')}.`)
      if (skipped) print((await import('../sessions/read/damage.js')).describeSkipped(skipped))
    })
}
