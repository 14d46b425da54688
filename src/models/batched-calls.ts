import { randomUUID } from 'node:crypto'
import type { ModelSettings } from '../settings/model-settings.js'
import { memoize, sum } from '../support/collections.js'
import { WriteFailed } from '../support/files.js'
import { BatchFolder, type BatchRecord, type SpooledCall } from './batch-folder.js'
import { type BatchService, openBatchService } from './batch-service.js'
import { type Call, promptOf, worstCost } from './call.js'
import { CallFailed, type ModelRequest, RunStopped } from './model.js'
import type { CallContext } from './outcomes.js'
import { type Endpoint, resolveEndpoint } from './providers/endpoint.js'

// The service takes 256 MB, but a batch is held in memory several times over while it is sent.
const BATCH_LIMITS = { requests: 100_000, bytes: 32_000_000 }

export interface BatchedCalls {
  /** Collects the batches that an earlier process left, once. */
  collectEarlier(): Promise<void>
  defer(endpoint: Endpoint, call: Call, request: ModelRequest): void
  run(): Promise<boolean>
}

export function batchedCalls(
  runDir: string,
  endpointOf: (spec: string) => Endpoint,
  context: CallContext,
): BatchedCalls {
  const { outcomes, cap, stops, warn } = context
  const folder = new BatchFolder(runDir)
  const serviceOf = memoize((spec: string) => openBatchService(endpointOf(spec), folder, context))
  /** Keys that are spooled and not yet submitted, with the SPEC of each. */
  const deferred = new Map<string, string>()
  let earlier: Promise<void> | undefined

  /** Says whether the step worked. If not, its record stays for a resume, and its calls fail for this process. */
  async function tryOn(record: BatchRecord, step: (service: BatchService) => Promise<void>): Promise<boolean> {
    try {
      await step(await serviceOf(record.spec))
      return true
    } catch (error) {
      if (error instanceof WriteFailed) stops.fail(error)
      if (error instanceof RunStopped || error instanceof WriteFailed) return false
      if (!(error instanceof CallFailed)) throw error
      // Whatever befell the batch as a whole says nothing about any one prompt in it.
      const failure = new CallFailed('service', error.message)
      for (const call of record.calls.filter(({ key }) => !outcomes.find(key))) {
        outcomes.fail(call.key, failure)
        // It may yet be billed.
        cap.charge(worstCost(endpointOf(record.spec), call, true))
      }
      return false
    }
  }

  async function collect(records: BatchRecord[]): Promise<void> {
    for (const record of records) {
      if (stops.reason) return
      warn(`Waiting for a batch of ${record.calls.length} calls to ${record.spec}. It is safe to stop and --resume.`)
      await tryOn(record, (service) => service.collect(record))
    }
  }

  /** The spooled calls of one model, a batch at a time, for as long as the cap has room for them. */
  async function* batchesOf(spec: string, funds: { left: number; nextCost: number }): AsyncGenerator<SpooledCall[]> {
    let batch: SpooledCall[] = []
    let bytes = 0
    for await (const entry of folder.spooled()) {
      if (entry.spec !== spec || !deferred.has(entry.call.key)) continue
      funds.nextCost = worstCost(endpointOf(spec), entry.call, true)
      if (funds.nextCost > funds.left) break
      funds.left -= funds.nextCost
      deferred.delete(entry.call.key)
      const size = Buffer.byteLength(JSON.stringify(entry))
      if (batch.length === BATCH_LIMITS.requests || (batch.length > 0 && bytes + size > BATCH_LIMITS.bytes)) {
        yield batch
        batch = []
        bytes = 0
      }
      batch.push(entry)
      bytes += size
    }
    if (batch.length > 0) yield batch
  }

  /** Submits as much as the cap allows, and collects it. */
  async function round(): Promise<void> {
    const waiting = deferred.size
    const funds = { left: cap.room, nextCost: 0 }
    const submitted: BatchRecord[] = []
    for (const spec of new Set(deferred.values())) {
      for await (const batch of batchesOf(spec, funds)) {
        if (stops.reason) return
        const record = { name: randomUUID(), spec, intendedAt: Date.now(), calls: batch.map(({ call }) => call) }
        const prompts = batch.map(({ prompt }) => prompt)
        if (await tryOn(record, (service) => service.submit(record, prompts))) submitted.push(record)
      }
    }
    if (deferred.size === waiting) stops.stop(cap.reached(funds.nextCost))
    await collect(submitted)
  }

  function collectEarlier(): Promise<void> {
    earlier ??= collect(folder.records()).then(() => folder.tidy())
    return earlier
  }

  return {
    collectEarlier,

    defer(endpoint, call, request) {
      if (deferred.has(call.key)) return
      try {
        folder.spool({ spec: endpoint.spec, call, prompt: promptOf(call, request) })
      } catch (error) {
        throw stops.fail(error)
      }
      deferred.set(call.key, endpoint.spec)
    },

    async run() {
      const hasWork = deferred.size > 0 && !stops.reason
      while (deferred.size > 0 && !stops.reason) await round()
      if (earlier) folder.tidy()
      return hasWork
    },
  }
}

/** The most that a run may yet be billed for batches that it submitted and has not collected. */
export function uncollectedCost(runDir: string, settings: Record<string, ModelSettings> = {}): number {
  const folder = new BatchFolder(runDir)
  return sum(
    folder.records().flatMap((record) => {
      const endpoint = resolveEndpoint(record.spec, settings[record.spec])
      const charged = folder.charged(record)
      return record.calls.filter(({ key }) => !charged.has(key)).map((call) => worstCost(endpoint, call, true))
    }),
  )
}
