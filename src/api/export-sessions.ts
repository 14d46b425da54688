import { closeSync, existsSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { RepliesAwaited } from '../models/answer-folder.js'
import { CallDeferred } from '../models/model.js'
import { openModels } from '../models/open-models.js'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { describeRedacted, type Redacted, redactSession, scanSession } from '../privacy/redact.js'
import { askForProbes } from '../run/execute/ask-for-probes.js'
import { type LoadOptions, loadSources } from '../run/load-sessions.js'
import { modelsOptions } from '../run/named-models.js'
import { type CallOptions, checkOptions, type DataOptions } from '../run/options.js'
import { prepareData } from '../run/prepare-data.js'
import { SessionSpool } from '../run/session-spool.js'
import { parseSession } from '../sessions/parse-session.js'
import { type Damage, type Skipped, withDamage } from '../sessions/read/damage.js'
import { Exclusions, findFiles } from '../sessions/read/find-files.js'
import type { Session } from '../sessions/session.js'
import { withDefaults } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { checkOutputs, noteOutput } from '../support/outputs.js'
import { loadTokenizer, rememberCounts } from '../text/tokenizer.js'

export interface ExportOptions extends DataOptions {
  /** The JSON Lines file to write. Only its owner can read it, and it replaces only an untouched earlier export. */
  out: string
}

export interface Exported {
  sessions: number
  messages: number
  toolCalls: number
  compactions: number
  probes: number
  /** Input that was left out as unreadable, if any was. */
  skipped?: Skipped
  /** What was redacted, if anything was. */
  redacted?: Redacted
}

/** Writes sessions of any known format in ours, one a line. */
export function importSessions(options: ExportOptions): Promise<Exported> {
  return writeSessions(asGiven, options)
}

/** The same, with the probes that `bench` would add. */
export function addProbes(options: ExportOptions & CallOptions): Promise<Exported> {
  return writeSessions(withAllProbes, options)
}

/** Gives the sessions to write, and notes in `written` what was redacted. */
type Reader = (options: LoadOptions & CallOptions, written: Exported) => AsyncGenerator<Session>

async function* asGiven(options: LoadOptions, written: Exported): AsyncGenerator<Session> {
  const [secrets, spool] = [new KnownSecrets(), new SessionSpool()]
  for await (const { session } of loadSources(options)) {
    if (withDefaults(options).redact) secrets.add(scanSession(session))
    spool.add(session.id, JSON.stringify(session))
  }
  const redacted = { values: secrets.count, probes: 0 }
  for (const given of spool) {
    const { session, probesTouched } = redactSession(given, secrets)
    redacted.probes += probesTouched
    yield session
  }
  if (secrets.isEmpty) return
  options.onWarning?.(describeRedacted(redacted))
  written.redacted = redacted
}

async function* withAllProbes(options: LoadOptions & CallOptions, written: Exported): AsyncGenerator<Session> {
  const { probeWriter, seed } = withDefaults(options)
  const models = probeWriter ? openModels({ ...modelsOptions(options), warn: options.onWarning }) : undefined
  const ask = probeWriter && models?.ask(probeWriter, 'probe-writer')
  const { sessions, redacted, warn } = await prepareData(options)
  if (redacted) written.redacted = redacted
  if (!models || !ask) return yield* sessions

  const count = await loadTokenizer(options)
  for (const session of sessions) {
    const more = await askForProbes(session, { ask, seed, countTokens: rememberCounts(count), warn }).catch((error) => {
      if (error instanceof CallDeferred) return []
      throw error
    })
    yield { ...session, probes: [...(session.probes ?? []), ...more] }
  }
  const waiting = models.finish()
  if (waiting.length > 0) throw new RepliesAwaited(waiting)
}

async function writeSessions(read: Reader, options: ExportOptions): Promise<Exported> {
  const { out } = options
  checkOptions(options)
  await checkNotInput(options)
  const checkOut = (): void => checkOutputs(dirname(out), [basename(out)], 'sessions')
  checkOut()
  mkdirSync(dirname(out), { recursive: true })
  const unfinished = `${out}.${process.pid}.part`
  const descriptor = openSync(unfinished, 'w', 0o600)
  const written: Exported = { sessions: 0, messages: 0, toolCalls: 0, compactions: 0, probes: 0 }
  const onDamage = (damage: Damage): void => {
    written.skipped = withDamage(written.skipped, damage)
  }
  try {
    for await (const session of read({ ...options, onDamage }, written)) {
      // Parsed again for the one order of keys that importing this file would give.
      writeFileSync(descriptor, `${JSON.stringify(parseSession(session, session.id))}\n`)
      written.sessions++
      written.messages += session.messages.length
      written.toolCalls += session.messages.flatMap(({ toolCalls = [] }) => toolCalls).length
      written.compactions += session.compactions?.length ?? 0
      written.probes += session.probes?.length ?? 0
    }
    // The work may have taken hours.
    checkOut()
    renameSync(unfinished, out)
    noteOutput(out, 'sessions')
    return written
  } finally {
    closeSync(descriptor)
    rmSync(unfinished, { force: true })
  }
}

async function checkNotInput({ out, paths = [], probes, exclude }: ExportOptions): Promise<void> {
  if (!existsSync(out)) return
  const found = await findFiles(paths, new Exclusions(exclude))
  const inputs = [...found.map(({ file }) => file), ...(probes ? [probes] : [])]
  if (inputs.some((file) => existsSync(file) && realpathSync(file) === realpathSync(out)))
    throw new InputError(`${out} is also the input, and would be overwritten. Choose another --out.`)
}
