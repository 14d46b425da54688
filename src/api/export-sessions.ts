import { closeSync, existsSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { RepliesAwaited } from '../models/answer-folder.js'
import { CallDeferred } from '../models/model.js'
import { openModels } from '../models/open-models.js'
import { secretsOf } from '../privacy/known-secrets.js'
import { checkForSecrets } from '../run/check-for-secrets.js'
import { askForProbes } from '../run/execute/ask-for-probes.js'
import { type LoadOptions, loadSessions } from '../run/load-sessions.js'
import { modelsOptions } from '../run/named-models.js'
import type { CallOptions, DataOptions } from '../run/options.js'
import { checkOptions } from '../run/options.js'
import { prepareData, prepareSessions } from '../run/prepare-data.js'
import { parseSession } from '../sessions/parse-session.js'
import { type Damage, type Skipped, withDamage } from '../sessions/read/damage.js'
import type { Session } from '../sessions/session.js'
import { withDefaults } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { plural } from '../text/figures.js'
import { loadTokenizer, rememberCounts } from '../text/tokenizer.js'

export interface ExportOptions extends DataOptions {
  /** The JSON Lines file to write. It is replaced only once all has gone well. */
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
}

/** Writes sessions of any known format in ours, one a line. */
export async function importSessions(options: ExportOptions): Promise<Exported> {
  checkOptions(options)
  return writeSessions((onDamage) => loadSessions({ ...options, onDamage }), options)
}

/** The same, with the probes that `bench` would add. */
export async function addProbes(options: ExportOptions & CallOptions): Promise<Exported> {
  checkOptions(options)
  return writeSessions((onDamage) => withAllProbes({ ...options, onDamage }), options)
}

async function* withAllProbes(options: LoadOptions & CallOptions): AsyncGenerator<Session> {
  const { probeWriter, seed } = withDefaults(options)
  if (!probeWriter) return yield* prepareSessions(options)

  const models = openModels({ ...modelsOptions(options), warn: options.onWarning })
  const ask = models.ask(probeWriter, 'probe-writer')
  const [data, count] = [await prepareData(options), await loadTokenizer(options)]
  await checkForSecrets(data, [probeWriter], options)
  for (const session of data.sessions) {
    const written = await askForProbes(session, {
      ask,
      seed,
      countTokens: rememberCounts(count),
      warn: data.warn,
    }).catch((error: unknown) => {
      if (error instanceof CallDeferred) return []
      throw error
    })
    yield { ...session, probes: [...(session.probes ?? []), ...written] }
  }
  const waiting = models.finish()
  if (waiting.length > 0) throw new RepliesAwaited(waiting)
}

async function writeSessions(
  read: (onDamage: LoadOptions['onDamage']) => AsyncIterable<Session>,
  { out, paths = [], probes, redact, onWarning }: ExportOptions,
): Promise<Exported> {
  const isOut = (path: string | undefined): boolean =>
    !!path && existsSync(path) && realpathSync(path) === realpathSync(out)
  if (existsSync(out) && [...paths, probes].some(isOut)) {
    throw new InputError(`${out} is also the input, and would be overwritten. Choose another --out.`)
  }
  mkdirSync(dirname(out), { recursive: true })
  const unfinished = `${out}.${process.pid}.part`
  const descriptor = openSync(unfinished, 'w')
  const written: Exported = { sessions: 0, messages: 0, toolCalls: 0, compactions: 0, probes: 0 }
  const withSecrets: string[] = []
  const onDamage = (damage: Damage): void => {
    written.skipped = withDamage(written.skipped, damage)
  }
  try {
    for await (const session of read(onDamage)) {
      // Parsed again for the one order of keys that importing this file would give.
      writeFileSync(descriptor, `${JSON.stringify(parseSession(session, session.id))}\n`)
      if (!redact && !secretsOf(session).isEmpty) withSecrets.push(session.id)
      written.sessions++
      written.messages += session.messages.length
      written.toolCalls += session.messages.flatMap(({ toolCalls = [] }) => toolCalls).length
      written.compactions += session.compactions?.length ?? 0
      written.probes += session.probes?.length ?? 0
    }
    renameSync(unfinished, out)
    if (withSecrets.length > 0) {
      const where = `${plural(withSecrets.length, 'session')}, such as "${withSecrets[0]}"`
      onWarning?.(`${out} holds what looks like a secret in ${where}. Add --redact before you share it.`)
    }
    return written
  } finally {
    closeSync(descriptor)
    rmSync(unfinished, { force: true })
  }
}
