// What passes between the main thread and a process that runs one plugin.
import { type BirpcOptions, type BirpcReturn, createBirpc } from 'birpc'
import { CallDeferred, CallFailed, type ModelRequest, type ModelRole, RunStopped } from '../../models/model.js'
import type { NamedStrategy } from '../../settings/strategy-settings.js'
import type { RunRecord } from '../../store/records.js'
import { InputError } from '../../support/errors.js'
import type { CloseFailure, OpeningOptions } from '../open-strategies.js'
import type { SessionJob } from './run-session.js'
import type { RunServices } from './session-work.js'

export interface PluginSetup extends OpeningOptions {
  /** Strategies of one file or command, which differ in their labels and parameters. */
  choices: readonly NamedStrategy[]
  /** The replays that may be under way at once. */
  replaysAtOnce: number
}

export interface PluginSide {
  /** Gives the strategies' settings, as JSON. */
  open(setup: PluginSetup): Promise<string>
  play(job: SessionJob): Promise<void>
  close(): Promise<CloseFailure[]>
}

export interface MainSide {
  ask(spec: string, role: ModelRole, request: ModelRequest): ReturnType<ReturnType<RunServices['ask']>>
  emit(record: RunRecord): void
  /** The plugin has started a process, or that has ended. */
  child(pid: number, isRunning: boolean): void
  crashed(message: string): void
}

/**
 * The descriptor, in the plugin's process, of a file with two numbers: a count that goes up while the process is not
 * stuck, and the seconds for which it may stand still. A message would wait in the queue of a process that is stuck.
 */
export const PULSE_FILE = 4
/** With no step of the plugin under way, what holds its process is most likely our own work on a large session. */
export const SECONDS_FOR_OUR_OWN_WORK = 300

const ERROR_CLASSES = [CallDeferred, CallFailed, RunStopped, InputError]

/** Calls in both directions. An error keeps its class and fields, which a plain message would lose. */
export function connect<Theirs extends object, Ours extends object>(
  functions: Ours,
  channel: Pick<BirpcOptions, 'post' | 'on'>,
): BirpcReturn<Theirs, Ours> {
  return createBirpc<Theirs, Ours>(functions, {
    ...channel,
    timeout: -1,
    serialize: ({ e, ...rest }) => ({ ...rest, e: e && { ...e, name: e.name, message: e.message, stack: e.stack } }),
    deserialize: ({ e, ...rest }) => ({ ...rest, e: e && revived(e) }),
  })
}

function revived(fields: Error): Error {
  const { prototype } = ERROR_CLASSES.find(({ name }) => name === fields.name) ?? Error
  return Object.setPrototypeOf(Object.assign(new Error(), fields), prototype)
}
