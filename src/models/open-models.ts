import { rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { folderOf, type ModelSettings } from '../settings/model-settings.js'
import { memoize } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { loadTokenizer } from '../text/tokenizer.js'
import { readAnswer, type WaitingRequest, writeRequest } from './answer-folder.js'
import { batchedCalls } from './batched-calls.js'
import { assumedReply, describeCall, spendOf } from './call.js'
import { directCalls } from './direct-calls.js'
import { StopSwitch } from './faults.js'
import {
  type Ask,
  CallDeferred,
  CallFailed,
  type ModelRole,
  type RunStopped,
  requestHash,
  type Spend,
} from './model.js'
import { LONGEST_TIMER_MS } from './model-connection.js'
import { type CallContext, Outcomes, replyOrThrow } from './outcomes.js'
import { priceOf } from './prices.js'
import { type Endpoint, PROVIDERS, requireKey, resolveEndpoint } from './providers/endpoint.js'
import { Recording } from './recording.js'
import { ReplyStore } from './reply-store.js'
import { SpendCap } from './spend-cap.js'

// It is deleted whole, so its name must be none that a user's own folder could have.
const PRIVATE_REPLIES = '.bothways-replies'

export interface ModelsOptions {
  /** By SPEC. */
  settings?: Record<string, ModelSettings>
  /** The shared reply cache. Without it, replies are kept under `runDir`, and only for a resume. */
  cacheDir?: string
  runDir?: string
  cacheOnly?: boolean
  /** A file of replies that is read before the cache, and added to by `finish`. */
  recording?: string
  concurrency: number
  retries: number
  timeoutSeconds: number
  maxCost?: number
  alreadySpent?: number
  batch?: boolean
  estimate?: boolean
  /** The cache entries that estimates have counted. Those of several runs share it, as the runs share the cache. */
  estimated?: Set<string>
  /** Aborts the calls in flight, and stops the run as `interrupted`. */
  signal?: AbortSignal
  /** Once for each reply that is paid for, usable or not, or that an estimate would pay for. */
  onSpend?(spend: Spend): void
  warn?(message: string): void
  /** Once, when a reply or a batch's state cannot be written, or on `fail`. No call is begun after it. */
  onFailure?(error: unknown): void
}

export interface Models {
  /** Throws an `InputError` at once if the model cannot be used with these options. */
  ask(spec: string, role: ModelRole): Ask
  stopped(): RunStopped | undefined
  /** Begins no more calls, since what they give or cost could not be kept. Those in flight finish. */
  fail(error: unknown): void
  /** Waits for the calls in flight, so that their cost is reported. */
  idle(): Promise<void>
  /**
   * Submits the deferred calls, waits, and stores the replies for the next pass. False if there were none, or the run
   * had stopped already. A stop on the way shows in `stopped()`; it does not reject.
   */
  runBatches(): Promise<boolean>
  /** Saves the recording, and gives the requests that wait in folders. */
  finish(): WaitingRequest[]
  /** For when the run is complete, and no resume will need them. */
  discardPrivateReplies(): void
}

export function openModels(options: ModelsOptions): Models {
  const { cacheDir, runDir, cacheOnly, estimate, estimated = new Set<string>() } = options
  const context = openContext(options)
  const { outcomes, stops } = context
  const endpointOf = memoize((spec: string) => resolveEndpoint(spec, options.settings?.[spec]))
  const { send, idle } = directCalls(context, options.concurrency)
  const batches = runDir ? batchedCalls(runDir, endpointOf, context) : undefined

  const recording = options.recording ? new Recording(options.recording) : undefined
  const waiting = new Map<string, WaitingRequest>()

  function ask(spec: string, role: ModelRole): Ask {
    const folder = folderOf(spec)
    const askModel = folder ? askFolder(folder, spec, role) : askService(spec, role)
    if (!recording) return askModel
    const model = cacheOnly ? recording.nameFor(spec, role) : spec
    const respondent = { model, role, settings: options.settings?.[spec] }
    return async (request) => {
      if (request.replyWasUnreadable) recording.withdraw(respondent, request)
      const recorded = recording.find(respondent, request)
      if (recorded) return recorded
      const reply = await askModel(request)
      if (!estimate) recording.add({ ...respondent, model: spec }, request, reply)
      return reply
    }
  }

  function notCached(spec: string): CallFailed {
    const problem = `The ${recording ? 'recording' : 'cache'} has no reply from ${spec} to this call.`
    return new CallFailed(
      'cache-miss',
      `${problem} Run once without --cache-only, with the same settings and base URL.`,
    )
  }

  /** The folder is its own cache, so that a reply which is written again takes effect. */
  function askFolder(folder: string, spec: string, role: ModelRole): Ask {
    return async (request) => {
      stops.interruption.throwIfAborted()
      const answer = readAnswer(folder, request, await loadTokenizer())
      if ('text' in answer) return answer
      const entry = resolve(folder, answer.key)
      if (cacheOnly) throw notCached(spec)
      if (estimate) {
        const reply = assumedReply(requestHash(request), role, request)
        if (!estimated.has(entry)) options.onSpend?.({ role, model: spec, calls: 1, usage: reply.usage, usd: 0 })
        estimated.add(entry)
        return reply
      }
      try {
        if (!waiting.has(entry)) writeRequest(folder, request)
      } catch (error) {
        throw stops.fail(error)
      }
      waiting.set(entry, answer)
      throw new CallDeferred(`The call waits for its reply in ${folder}.`)
    }
  }

  function askService(spec: string, role: ModelRole): Ask {
    const endpoint = endpointOf(spec)
    const batched = Boolean(options.batch) && (role === 'reader' || role === 'judge')
    checkUsable(endpoint, role, batched, options)

    return async (request) => {
      stops.interruption.throwIfAborted()
      const call = describeCall(endpoint, role, request)
      const known = outcomes.find(call.key)
      if (known) return replyOrThrow(known)
      if (cacheOnly) throw notCached(spec)
      if (estimate) {
        const reply = assumedReply(call.key, role, request)
        const entry = cacheDir && resolve(cacheDir, call.key)
        if (!entry || !estimated.has(entry)) options.onSpend?.(spendOf(endpoint, call, reply.usage, batched))
        if (entry) estimated.add(entry)
        return batched ? { ...reply, batched } : reply
      }
      // A batch from before a restart may hold this very reply, and its cost counts toward the cap.
      await batches?.collectEarlier()
      if (!batched || !batches) return send(endpoint, call, request)
      const collected = outcomes.find(call.key)
      if (collected) return replyOrThrow(collected)
      stops.throwIfStopped()
      batches.defer(endpoint, outcomes.thinkingRoom.given(endpoint, call), request)
      throw new CallDeferred(`The call to ${spec} waits for a batch.`)
    }
  }

  return {
    ask,
    stopped: () => stops.reason,
    fail: (error) => stops.fail(error),
    idle,
    runBatches: async () => (await batches?.run()) ?? false,
    finish() {
      recording?.save()
      return [...waiting.values()]
    },
    discardPrivateReplies() {
      if (runDir && !estimate) rmSync(join(runDir, PRIVATE_REPLIES), { recursive: true, force: true })
    },
  }
}

function openContext(options: ModelsOptions): CallContext {
  const cap = new SpendCap(options.maxCost, options.alreadySpent)
  const warn = (message: string) => options.warn?.(message)
  const onSpend = (spend: Spend) => {
    cap.charge(spend.usd ?? 0)
    options.onSpend?.(spend)
  }
  const stops = new StopSwitch(options.signal, options.onFailure)
  return {
    outcomes: new Outcomes(openStore(options), stops, onSpend, warn),
    cap,
    stops,
    retries: options.retries,
    timeoutMs: Math.min(Math.ceil(options.timeoutSeconds * 1000), LONGEST_TIMER_MS),
    warn,
  }
}

function openStore({ cacheDir, runDir, batch }: ModelsOptions): ReplyStore | undefined {
  if (cacheDir) return new ReplyStore(cacheDir)
  // A later pass must find the very summaries that its batch's prompts were built on, so one request gets one reply.
  return runDir ? new ReplyStore(join(runDir, PRIVATE_REPLIES), { hideOwn: !batch }) : undefined
}

function checkUsable(endpoint: Endpoint, role: ModelRole, batched: boolean, options: ModelsOptions): void {
  const { spec, provider, settings } = endpoint
  const sends = !options.cacheOnly && !options.estimate
  if (batched && !PROVIDERS[provider].hasMessageBatches) {
    throw new InputError(`--batch needs an anthropic: ${role}, and ${spec} is not one. Change it, or drop --batch.`)
  }
  if (batched && sends && !options.runDir) throw new InputError('--batch needs a folder for its state. Give --out DIR.')
  if (options.maxCost !== undefined && !priceOf(spec, settings)) {
    throw new InputError(
      `--max-cost needs the price of ${spec}. Give --price ${spec}=IN,OUT in dollars for a million tokens (0,0 if it is free).`,
    )
  }
  if (sends) requireKey(endpoint)
}
