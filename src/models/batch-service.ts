import type Anthropic from '@anthropic-ai/sdk'
import { WriteFailed } from '../support/files.js'
import { loadTokenizer } from '../text/tokenizer.js'
import type { BatchFolder, BatchRecord } from './batch-folder.js'
import type { Prompt } from './call.js'
import { backOffMs, diagnose, type ServiceError, withRetries } from './faults.js'
import { CallFailed, RunStopped } from './model.js'
import type { CallContext } from './outcomes.js'
import { messageParams, openAnthropicSdk, readMessage } from './providers/anthropic.js'
import { heldToAllowance } from './providers/completion.js'
import type { Endpoint } from './providers/endpoint.js'

const CLOCK_SKEW_MS = 15 * 60_000

export interface BatchService {
  submit(record: BatchRecord, prompts: Prompt[]): Promise<void>
  /** Waits for the batch, records its outcomes and forgets it. One that was never created is only forgotten. */
  collect(record: BatchRecord): Promise<void>
}

/** Anthropic's Message Batches, for one model. */
export async function openBatchService(
  endpoint: Endpoint,
  folder: BatchFolder,
  context: CallContext,
): Promise<BatchService> {
  const { outcomes, stops } = context
  const { batches } = (await openAnthropicSdk(endpoint, context.timeoutMs)).messages
  const options = { signal: stops.interruption }

  function retried<T>(record: BatchRecord, step: (retry: number) => Promise<T>): Promise<T> {
    const explain = (error: unknown): never => {
      if (error instanceof WriteFailed) throw stops.fail(error)
      if ((error as ServiceError).status !== 404) throw diagnose(error, endpoint)
      const problem = record.id
        ? `does not know batch ${record.id}. Use the key that made it, or delete ${folder.pathOf(record)} to send its calls again.`
        : 'has no Message Batches. Run without --batch.'
      if (!record.id) folder.remove(record)
      throw new RunStopped('bad-setup', `${endpoint.spec}: ${endpoint.baseUrl} ${problem}`)
    }
    return withRetries((retry) => step(retry).catch(explain), context)
  }

  async function ended(record: BatchRecord, id: string): Promise<void> {
    for (let poll = 0; ; poll++) {
      const batch = await retried(record, () => batches.retrieve(id, {}, options))
      if (batch.processing_status === 'ended') return
      await stops.pause(backOffMs(poll))
    }
  }

  // A listing shows only times and sizes, so a likely batch has to end before its results can prove it ours.
  async function findUnrecorded(record: BatchRecord): Promise<string | undefined> {
    const taken = new Set(folder.records().map(({ id }) => id))
    for await (const { id, created_at, request_counts: counts } of batches.list({ limit: 100 }, options)) {
      if (Date.parse(created_at) < record.intendedAt - CLOCK_SKEW_MS) break
      const size = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
      if (size !== record.calls.length || taken.has(id)) continue
      await ended(record, id)
      for await (const { custom_id } of await batches.results(id, {}, options)) {
        if (custom_id.startsWith(record.name)) return id
        break
      }
    }
    return undefined
  }

  async function download(record: BatchRecord, id: string): Promise<void> {
    const charged = folder.charged(record)
    const countTokens = await loadTokenizer()
    const awaited = new Map(record.calls.map((call, index) => [`${record.name}-${index}`, call]))
    for await (const { custom_id, result } of await batches.results(id, {}, options)) {
      const call = awaited.get(custom_id)
      awaited.delete(custom_id)
      if (!call) continue
      if (result.type === 'succeeded') {
        const completion = heldToAllowance(readMessage(result.message), call.maxTokens, countTokens)
        outcomes.keep(endpoint, call, completion, true)
        // The rest stays with the service, where a resume finds it.
        stops.throwIfFailed()
        if (charged.has(call.key)) continue
        outcomes.charge(endpoint, call, completion, true)
        folder.markCharged(record, call.key)
        continue
      }
      const failure = failureOf(result, endpoint)
      if (failure instanceof RunStopped) stops.stop(failure)
      else outcomes.fail(call.key, failure)
    }
    if (awaited.size > 0) throw new Error(`the results of batch ${id} lack ${awaited.size} of its requests`)
  }

  return {
    async submit(record, prompts) {
      const requests = prompts.map((prompt, index) => ({
        custom_id: `${record.name}-${index}`,
        params: messageParams(endpoint, prompt),
      }))
      folder.save(record)
      record.id = await retried(record, async (retry) => {
        // An attempt that seemed to fail may have created the batch all the same.
        const created = retry > 0 ? await findUnrecorded(record) : undefined
        return created ?? (await batches.create({ requests }, options)).id
      })
      folder.save(record)
    },

    async collect(record) {
      const id = record.id ?? (await retried(record, () => findUnrecorded(record)))
      if (id) {
        const known = { ...record, id }
        if (!record.id) folder.save(known)
        await ended(known, id)
        await retried(known, () => download(known, id))
      }
      folder.remove(record)
    },
  }
}

function failureOf(result: Anthropic.Messages.MessageBatchResult, endpoint: Endpoint): CallFailed | RunStopped {
  if (result.type !== 'errored') {
    return new CallFailed('service', `${endpoint.spec}: the request ended as ${result.type} in its batch.`)
  }
  return diagnose(Object.assign(new Error(result.error.error.message), { error: result.error }), endpoint)
}
