import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { unique } from '../support/collections.js'
import { makePrivateFolder, writeWholeFile, writing } from '../support/files.js'
import type { Run } from './load-run.js'
import { readTexts, TEXTS_FOLDER } from './texts.js'

const VERSION = 1
const FILE = 'fingerprints.json'

interface Note {
  version: typeof VERSION
  /** Some secrets have no fingerprint: those that are too plain to be known without their label. */
  anySecret: boolean
  fingerprints: string[]
}

/**
 * A run's texts may hold a password and not the line that showed it to be one, which was never in a context or is
 * in another shard. So the run notes how to know it again. A redacted run has none to note.
 */
export function noteSecrets(dir: string, secrets = new KnownSecrets()): void {
  const note: Note = { version: VERSION, anySecret: !secrets.isEmpty, fingerprints: secrets.fingerprints() }
  const folder = join(dir, TEXTS_FOLDER)
  writing(folder, () => makePrivateFolder(folder))
  writeWholeFile(join(folder, FILE), `${JSON.stringify(note)}\n`)
}

/** The secrets in all that a run has stored. Its texts are read only if it does not say that they have none. */
export async function readSecrets({ dir, manifest, sessions, rows, replays, warnings }: Run): Promise<KnownSecrets> {
  const secrets = new KnownSecrets()
  const errors = unique([...rows, ...replays].map(({ error }) => error))
  secrets.learn([manifest.prompt, warnings, errors])
  const note = readNote(dir)
  if (note?.anySecret === false) return secrets

  const learn = secrets.learnerOf(note?.fingerprints ?? [])
  for (const { session, probes } of sessions) {
    for (const text of await readTexts(dir, session)) learn(text)
    for (const { question = '', answers, stale = [] } of probes) [question, ...answers, ...stale].forEach(learn)
  }
  for (const reply of unique(rows.map(({ answer }) => answer ?? ''))) learn(reply)
  return secrets
}

export function holdsNoSecret(dir: string): boolean {
  return readNote(dir)?.anySecret === false
}

function readNote(dir: string): Note | undefined {
  try {
    const note: Note = JSON.parse(readFileSync(join(dir, TEXTS_FOLDER, FILE), 'utf8'))
    return note.version === VERSION ? note : undefined
  } catch {
    // An older run has none. The rules then find what they can.
    return undefined
  }
}
