import { randomUUID } from 'node:crypto'
import { memoize } from '../../support/collections.js'
import { type Call, promptOf, worstCost } from '../calls/call.js'
import type { CallContext } from '../calls/call-context.js'
import { CallFailed, type ModelRequest, RunStopped } from '../model.js'
import type { Endpoint } from '../providers/endpoint.js'
import { BatchFolder, type BatchRecord, type SpooledCall } from './batch-folder.js'
import { type BatchService, openBatchService } from './batch-service.js'

// The service takes 256 MB, but a batch is held in memory several times over while it is sent.
const BATCH_LIMITS = { requests: 100_000, bytes: 32_000_000 }

export interface BatchedCalls {
  /** Collects the batches that an earlier process left, once. */
  collectEarlier(): Promise<void>
  defer(endpoint: Endpoint, call: Call, request: ModelRequest): void
  settle(): Promise<boolean>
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
      if (error instanceof RunStopped) return false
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

  /** The spooled calls of one model, in lots that one batch can hold, for as long as the cap has room for them. */
  async function* lotsOf(spec: string, purse: { room: number; next: number }): AsyncGenerator<SpooledCall[]> {
    let lot: SpooledCall[] = []
    let bytes = 0
    for await (const entry of folder.spooled()) {
      if (entry.spec !== spec || !deferred.has(entry.call.key)) continue
      purse.next = worstCost(endpointOf(spec), entry.call, true)
      if (purse.next > purse.room) break
      purse.room -= purse.next
      deferred.delete(entry.call.key)
      if (lot.length === BATCH_LIMITS.requests || (lot.length > 0 && bytes + entry.bytes > BATCH_LIMITS.bytes)) {
        yield lot
        lot = []
        bytes = 0
      }
      lot.push(entry)
      bytes += entry.bytes
    }
    if (lot.length > 0) yield lot
  }

  /** Submits as much as the cap allows, and collects it. */
  async function round(): Promise<void> {
    const waiting = deferred.size
    const purse = { room: cap.room, next: 0 }
    const submitted: BatchRecord[] = []
    for (const spec of new Set(deferred.values())) {
      for await (const lot of lotsOf(spec, purse)) {
        if (stops.reason) return
        const record = { name: randomUUID(), spec, intendedAt: Date.now(), calls: lot.map(({ call }) => call) }
        const prompts = lot.map(({ prompt }) => prompt)
        if (await tryOn(record, (service) => service.submit(record, prompts))) submitted.push(record)
      }
    }
    if (deferred.size === waiting) stops.stop(cap.reached(purse.next))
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
      folder.spool({ spec: endpoint.spec, call, prompt: promptOf(call, request) })
      deferred.set(call.key, endpoint.spec)
    },

    async settle() {
      const hasWork = deferred.size > 0 && !stops.reason
      while (deferred.size > 0 && !stops.reason) await round()
      if (earlier) folder.tidy()
      return hasWork
    },
  }
}
