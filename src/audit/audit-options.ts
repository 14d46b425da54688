import { type CallOptions, checkOptions, type DataOptions } from '../run/options.js'
import { DETAILS } from '../settings/command-settings.js'
import type { Options } from '../settings/settings.js'
import { InputError } from '../support/errors.js'

export interface AuditOptions
  extends Pick<DataOptions, 'paths' | 'exclude' | 'sessions' | 'limit' | 'tokenizer' | 'encoding' | 'onWarning'>,
    Omit<CallOptions, 'batch' | 'signal'>,
    Pick<Options, 'judges' | 'out'> {
  /** The most details of one compaction: 80, unless given. */
  details?: number
}

const NO_PATH = `Name the transcripts to audit, as files or folders. Nothing was read. They are usually in:
  Claude Code  ~/.claude/projects (a folder for each project)
  Codex CLI    ~/.codex/sessions
  pi           ~/.pi/agent/sessions`

export function checkAuditOptions(options: AuditOptions): void {
  if (!options.paths?.length && !options.sessions) throw new InputError(NO_PATH)
  const fault = options.details !== undefined && DETAILS.type.fault?.(options.details)
  if (fault) throw new InputError(`--details ${fault}`)
  checkOptions(options)
}
