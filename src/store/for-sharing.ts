import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { MASK } from '../privacy/scan-text.js'
import { memoize, unique } from '../support/collections.js'
import { makePrivateFolder, writeWholeFile, writing } from '../support/files.js'
import { plural } from '../text/figures.js'
import { loadRun, type ProbeRow, type Run } from './load-run.js'
import type { Loss, ProbeInfo } from './records.js'
import { readTexts, TEXTS_FOLDER } from './texts.js'

const MOST_PROBES_NAMED = 3
/** Rows and texts are looked up by these. */
const KEYS = new Set(['session', 'probe', 'strategy', 'context'])

export interface Shared<R extends Run = Run> {
  /** With the same figures, and every text masked. */
  run: R
  secrets: KnownSecrets
  /** Names the probes that ask for a secret, if any do. */
  warning?: string
}

/** Under both the stored run and its masked copy, so that the work is done once. */
const shared = new WeakMap<Run, Shared>()

/** A run as reports may show it. The stored rows stay exact, since resuming and comparing rest on them. */
export async function forSharing<R extends Run>(run: R): Promise<Shared<R>> {
  const result = shared.get(run) ?? masked(run, await readSecrets(run))
  shared.set(run, result).set(result.run, result)
  return result as Shared<R>
}

/** For a run, the others whose texts its reports show. One may be exact where the other was redacted. */
const besides = new WeakMap<Run, (dir: string) => Promise<Run>>()

/** A session's texts as reports may show them. `dir` may be that of another run on the same data. */
export async function sharedTexts(run: Run, session: string, dir = run.dir): Promise<string[]> {
  const runIn = besides.get(run) ?? memoize(loadRun)
  besides.set(run, runIn)
  const owner = dir === run.dir || holdsNoSecret(dir) ? run : await runIn(dir)
  const [{ secrets }, texts] = [await forSharing(owner), await readTexts(dir, session)]
  return secrets.isEmpty ? texts : texts.map((text) => secrets.mask(text))
}

function masked(run: Run, secrets: KnownSecrets): Shared {
  if (secrets.isEmpty) return { run, secrets }
  const mask = memoize((text: string) => secrets.mask(text))
  const maskFields = <T extends object>(record: T): T =>
    Object.fromEntries(
      Object.entries(record).map(([key, value]) => [
        key,
        typeof value === 'string' && !KEYS.has(key) ? mask(value) : value,
      ]),
    ) as T
  const maskLoss = (loss: Loss | undefined): Loss | undefined => loss && maskFields(loss)
  const asksForSecret = memoize(({ answers }: ProbeInfo) => answers.some((answer) => secrets.reveals(answer)))
  const maskAnswer = (answer: string): string => (secrets.reveals(answer) ? MASK : answer)
  const maskInfo = memoize((info: ProbeInfo): ProbeInfo => {
    const { id, answers, stale } = info
    // Another spelling of a secret, or its earlier value, need not look like one.
    const hide = asksForSecret(info) ? () => MASK : maskAnswer
    return { ...secrets.maskAll(info), id, answers: answers.map(hide), stale: stale?.map(hide) }
  })
  const maskRow = (row: ProbeRow): ProbeRow => {
    const loss = maskLoss(row.loss)
    return {
      ...maskFields(row),
      info: maskInfo(row.info),
      ...(asksForSecret(row.info) && { answer: row.answer && MASK, passage: row.passage && MASK }),
      loss,
      miss: row.miss === row.loss ? loss : maskLoss(row.miss),
    }
  }

  const asking = run.sessions.flatMap(({ session, probes }) =>
    probes.filter(asksForSecret).map(({ id }) => `${session}, probe "${id}"`),
  )
  const warning = asking.length > 0 ? warningOf(asking) : undefined
  const copy: Run = {
    ...run,
    manifest: {
      ...run.manifest,
      prompt: mask(run.manifest.prompt),
      descriptions: secrets.maskAll(run.manifest.descriptions),
    },
    sessions: run.sessions.map((one) => ({ ...one, probes: one.probes.map(maskInfo), written: undefined })),
    rows: run.rows.map(maskRow),
    replays: run.replays.map(maskFields),
    warnings: [...run.warnings.map(mask), ...(warning ? [warning] : [])],
  }
  return { run: copy, secrets, warning }
}

function warningOf(probes: readonly string[]): string {
  const more = probes.length > MOST_PROBES_NAMED ? `; and ${probes.length - MOST_PROBES_NAMED} more` : ''
  return `The answer to ${plural(probes.length, 'probe')} looks like a secret, and is masked in the reports: ${probes.slice(0, MOST_PROBES_NAMED).join('; ')}${more}. The run's results.jsonl and texts/ still hold it: share only the reports, or run again without --no-redact.`
}

const NOTE_VERSION = 1
const NOTE_FILE = 'fingerprints.json'

interface SecretsNote {
  version: typeof NOTE_VERSION
  /** Some secrets have no fingerprint: those that are too plain to be known without their label. */
  anySecret: boolean
  fingerprints: string[]
}

/**
 * A run's texts may hold a password and not the line that showed it to be one, which was never in a context or is
 * in another shard. So the run notes how to know it again. A redacted run has none to note.
 */
export function noteSecrets(dir: string, secrets = new KnownSecrets()): void {
  const note: SecretsNote = { version: NOTE_VERSION, anySecret: !secrets.isEmpty, fingerprints: secrets.fingerprints() }
  const folder = join(dir, TEXTS_FOLDER)
  writing(folder, () => makePrivateFolder(folder))
  writeWholeFile(join(folder, NOTE_FILE), `${JSON.stringify(note)}\n`)
}

/** The secrets in all that a run has stored. Its texts are read only if it does not say that they have none. */
async function readSecrets({ dir, manifest, sessions, rows, replays, warnings }: Run): Promise<KnownSecrets> {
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

function holdsNoSecret(dir: string): boolean {
  return readNote(dir)?.anySecret === false
}

function readNote(dir: string): SecretsNote | undefined {
  try {
    const note: SecretsNote = JSON.parse(readFileSync(join(dir, TEXTS_FOLDER, NOTE_FILE), 'utf8'))
    return note.version === NOTE_VERSION ? note : undefined
  } catch {
    // An older run has none. The rules then find what they can.
    return undefined
  }
}
