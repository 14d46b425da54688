import { basename } from 'node:path'
import { json } from 'node:stream/consumers'
import { Command } from 'commander'
import { CHARS } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { toOption } from './flags.js'

interface RestoreFlags {
  chars?: number
  session?: string
  hook?: boolean
}

/** What Claude Code or Codex writes to a hook's standard input, as far as it matters here. */
interface HookInput {
  transcript_path?: unknown
  source?: unknown
  agent_id?: unknown
}

/** Codex passes on only a preview of a text above 2,500 tokens, and counts 4 bytes as one. Claude Code counts characters. */
const CODEX_BYTES = 10_000

export function restoreCommand(): Command {
  const chars = toOption('chars', CHARS)
  const command = new Command('restore')
    .summary('print what an agent should be told again after a compaction')
    .description("Prints a transcript's instructions, open tasks, decisions and findings, in their own words.")
    .argument('[file]', 'a transcript in any known format')
    .addOption(chars)
    .option('--session <id>', 'the session, where the file holds several')
    .option('--hook', 'run as the SessionStart hook of Claude Code or Codex; on any fault, print nothing and exit 0')
  // A mistake in the hook's own command line is a fault like any other, and must not trouble the agent.
  if (process.argv.includes('--hook')) {
    command.allowUnknownOption().allowExcessArguments()
    chars.argParser(Number)
  }
  return command.action((file: string | undefined, flags: RestoreFlags) =>
    flags.hook ? runHook(flags).catch(() => {}) : run(file, flags),
  )
}

async function run(file: string | undefined, flags: RestoreFlags): Promise<void> {
  if (file === undefined)
    throw new InputError('Name a transcript, or add --hook to run as a hook of Claude Code or Codex.')
  const { restore } = await import('../api/restore.js')
  const { warn } = await import('./terminal.js')
  const text = await restore(file, { ...flags, onWarning: warn })
  if (text === '')
    warn(`${file} has no instruction, task or other detail to restore${flags.chars ? ' that fits' : ''}.`)
  // The final line break counts too.
  else process.stdout.write(text.length < (flags.chars ?? CHARS.default) ? `${text}\n` : text)
}

async function runHook({ chars = CHARS.default }: RestoreFlags): Promise<void> {
  if (process.stdin.isTTY) return
  const { transcript_path: file, source = 'compact', agent_id: subagent } = (await json(process.stdin)) as HookInput
  // The transcript is the main agent's, whose tasks a subagent must not take up.
  if (typeof file !== 'string' || source !== 'compact' || subagent) return
  const { restore } = await import('../api/restore.js')
  const bytes = basename(file).startsWith('rollout-') ? CODEX_BYTES : undefined
  const additionalContext = await restore(file, { chars: Math.min(chars, CHARS.default), bytes })
  if (additionalContext === '') return
  const output = { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }
  process.stdout.write(`${JSON.stringify(output)}\n`)
}
