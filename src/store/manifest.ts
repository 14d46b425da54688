import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Redacted } from '../privacy/redact.js'
import type { Skipped } from '../sessions/read/damage.js'
import { changedSettings, type RunSettings, toRunSettings } from '../settings/settings.js'
import { replaysRealCompactions } from '../strategies/built-in/recorded.js'
import { InputError, messageOf } from '../support/errors.js'
import { shortHash } from '../support/hash.js'
import type { Arm } from './arm.js'
import { changedData, type ListedSession } from './listed-sessions.js'
import { upgradeSettings } from './migrations/runs.js'
import { markRedactedFirst } from './migrations/sessions.js'

export const RUN_VERSION = 3
/**
 * Raise it in a release that gives the same context another `retained` or another fate. Results of two scorers are
 * compared by the first one's rule for `retained` alone, so a change to that rule has to keep `firstRule` as it was.
 */
export const SCORER = 2
/** Of a run that one scorer began and another resumed. */
export const MIXED_SCORERS = 0
export const MANIFEST_FILE = 'run.json'

export interface Shard {
  /** From 1. */
  index: number
  count: number
}

export interface Manifest {
  version: 1 | 2 | typeof RUN_VERSION
  /** The `SCORER` that it was made with. Earlier releases stored none. */
  scorer?: number
  createdAt: string
  settings: RunSettings
  prompt: string
  promptHash: string
  /** What tells it from the runs that were made with it: its prompt's file, or its side of a gate. */
  label?: string
  dataHash: string
  /** Every session of the data, in order, those of other shards included. */
  sessions: ListedSession[]
  /** Input that was left out as unreadable, if any was. */
  skipped?: Skipped
  /** What was redacted, if anything was. */
  redacted?: Redacted
  /** The ids of each group of sessions that share history. A group counts as one session in an interval. */
  sharedHistory?: string[][]
  arms: Arm[]
  /** No session holds a real compaction that can be read. */
  neverCompacted?: boolean
  /** By label, what each strategy that is not ours says of itself: empty where it says nothing. */
  descriptions?: Record<string, string | undefined>
  /** US dollars for a million of the agent's input tokens, as it stood when the run began or was given a price. */
  agentPrice?: { input: number; cacheRead: number; cacheWrite: number }
  /** By SPEC, a hash of the base URL that the run began with. It is no setting: shards may each have their own. */
  servers?: Record<string, string>
  /** It is a side of a gate on two prompts: the reader and the judges were asked only where the evidence was compacted. */
  compactedOnly?: boolean
  shard?: Shard
  /** Of a merged run, the shards that were incomplete. */
  incompleteShards?: (Shard & { dir: string })[]
}

export function holdsRun(dir: string): boolean {
  return existsSync(join(dir, MANIFEST_FILE))
}

export function readManifest(dir: string): Manifest {
  const file = join(dir, MANIFEST_FILE)
  if (!holdsRun(dir)) throw new InputError(`${dir}: there is no ${MANIFEST_FILE}. Name a folder that "bench" wrote.`)
  let manifest: Partial<Manifest> | null
  try {
    manifest = markRedactedFirst(JSON.parse(readFileSync(file, 'utf8')))
  } catch (error) {
    throw new InputError(`${file} is damaged (${messageOf(error)}). Run again into a new folder.`)
  }
  if (Number(manifest?.version) > RUN_VERSION) {
    throw new InputError(
      `${file} has format version ${manifest?.version}, which is newer than this bothways. Upgrade it.`,
    )
  }
  if (!manifest?.version || !manifest.settings || !manifest.sessions || !manifest.arms) {
    throw new InputError(`${file} is not the manifest of a run. Name a folder that "bench" wrote.`)
  }
  return { ...(manifest as Manifest), settings: toRunSettings(upgradeSettings(manifest.settings)) }
}

export function scoredAlike(a: Pick<Manifest, 'scorer'>, b: Pick<Manifest, 'scorer'>): boolean {
  return a.scorer === b.scorer && a.scorer !== MIXED_SCORERS
}

export function serverHash(address: string): string {
  return shortHash(address)
}

export function isInShard(sessionIndex: number, shard: Shard | undefined): boolean {
  return !shard || sessionIndex % shard.count === shard.index - 1
}

/** How two runs' settings, prompt and data differ, in words. Empty where they are the same. */
export function changesBetween(before: Manifest, after: Manifest): string[] {
  const hashOf = (label: string): string | undefined =>
    after.settings.strategies.find((one) => one.label === label)?.sourceHash
  const edited = before.settings.strategies.filter(
    ({ label, sourceHash }) => sourceHash && (hashOf(label) ?? sourceHash) !== sourceHash,
  )
  // An edited file is named in words, and so is left out of the settings that are spelt out.
  const strategies = before.settings.strategies.map((one) =>
    edited.includes(one) ? { ...one, sourceHash: hashOf(one.label) } : one,
  )
  const changes = changedSettings({ ...before.settings, strategies }, after.settings)
  changes.push(...edited.map(({ label }) => `the source of ${label} changed`))
  if (before.promptHash !== after.promptHash) changes.push('the compaction prompt changed')
  if (!before.redacted !== !after.redacted && !changedData(before.sessions, after.sessions))
    changes.push(
      before.redacted ? 'it was redacted, so leave out --no-redact' : 'its text is exact, so add --no-redact',
    )
  else if (before.dataHash !== after.dataHash)
    changes.push(
      changedData(before.sessions, after.sessions) ??
        'the data changed: its sessions are in another order, or have other probes',
    )
  return changes
}

/** The labels of the strategies that are not held to the window, `recorded` and `restored` aside. */
export function unboundedOf({ settings }: Manifest): string[] {
  return settings.strategies
    .filter((one) => one.ignoresWindow && !replaysRealCompactions(one))
    .map(({ label }) => label)
}
