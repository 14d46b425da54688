import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { seededRandom } from '../src/support/random.js'
import {
  type Answer,
  errorBody,
  event,
  HTTP_FAULTS,
  type Protocol,
  streamParts,
  wholeBody,
} from './loopback-protocols.js'

type FaultName =
  | keyof typeof HTTP_FAULTS
  | 'broken-stream' // ends cleanly, midway
  | 'dropped' // the connection is cut midway
  | 'stream-error' // an error event midway
  | 'stall' // silence midway
  | 'hang' // silence from the start
  | 'not-a-stream' // a 200 with a web page
  | 'whole' // one JSON body, though a stream was asked for
  | 'empty'
  | 'cut'
  | 'refusal'
  | 'truncated' // reports a quarter of the prompt
  | 'no-usage'
  | 'expired' // in a batch

export interface Scripted {
  fault?: FaultName
  /** The reply, or an error's message. */
  text?: string
  reasoning?: string
  calls?: Answer['calls']
  retryAfter?: number | string
  cachedTokens?: number
  /** Answers in place of all the above, for what no well-made server sends. */
  raw?(response: ServerResponse): unknown
}

interface Body {
  model: string
  system?: string
  messages: { role: string; content: string }[]
  stream?: boolean
  [field: string]: unknown
}

interface SeenRequest {
  system: string
  text: string
  model: string
  protocol: Protocol
  batched: boolean
  body: Body
  headers: IncomingHttpHeaders
  /** What it was answered with, once it has been. */
  fault?: FaultName
}

export interface ServerOptions {
  reply?(request: SeenRequest): string | Scripted | Promise<string | Scripted>
  /** The share of calls that get a 429, a 5xx, a broken stream or an empty reply, drawn from `seed`. */
  failShare?: number
  seed?: number
  delayMs?: number
  /** For `usage`. By default a token is four characters. */
  countTokens?(text: string): number
  /** False keeps `requests` empty, for a benchmark. */
  record?: boolean
  /** Asked at each poll. By default a batch has ended by its second. */
  batchEnded?(batch: SeenBatch): boolean
  /** Asked at each call to the batch API. `lost` does the work and then cuts the connection. */
  batchFault?(step: 'create' | 'list' | 'poll' | 'results'): keyof typeof HTTP_FAULTS | 'lost' | undefined
}

export interface SeenBatch {
  id: string
  createdAt: string
  polls: number
  results: object[]
}

const RANDOM_FAULTS = ['rate-limit', 'server-error', 'overloaded', 'broken-stream', 'stream-error', 'empty'] as const
const MODEL_VARIABLE = /^(ANTHROPIC|OPENAI)_/

/** A scripted stand-in for both services. It is no model: it says what `reply` tells it to. */
export async function startServer(options: ServerOptions = {}) {
  const { reply = () => 'A scripted reply.', countTokens = (text) => Math.ceil(text.length / 4) } = options
  const random = seededRandom('loopback', options.seed ?? 0)
  const requests: SeenRequest[] = []
  const batches: SeenBatch[] = []
  const load = { calls: 0, open: 0, mostAtOnce: 0 }

  async function script(protocol: Protocol, body: Body, headers: IncomingHttpHeaders, batched: boolean) {
    const { model, messages } = body
    const system = body.system ?? messages.find(({ role }) => role === 'system')?.content ?? ''
    const seen: SeenRequest = { system, text: messages.at(-1)?.content ?? '', model, protocol, batched, body, headers }
    load.calls++
    if (options.record !== false) requests.push(seen)
    const fails = options.failShare && random() < options.failShare
    const given = fails ? { fault: RANDOM_FAULTS[Math.floor(random() * RANDOM_FAULTS.length)] } : await reply(seen)
    const scripted: Scripted = typeof given === 'string' ? { text: given } : given
    const { fault, reasoning, cachedTokens = 0 } = scripted
    seen.fault = fault
    const text = scripted.text ?? (fault === 'empty' || fault === 'refusal' ? '' : 'A scripted reply.')
    const spoken = messages.filter(({ role }) => role !== 'system')
    const prompt = spoken.length > 1 ? JSON.stringify(spoken) : seen.text
    const input = Math.ceil((countTokens(system) + countTokens(prompt)) / (fault === 'truncated' ? 4 : 1))
    const usage = fault === 'no-usage' ? undefined : { input, cached: cachedTokens, output: countTokens(text) }
    const stop = fault === 'cut' || fault === 'refusal' ? fault : 'done'
    return { scripted, answer: { model, text, reasoning, calls: scripted.calls, usage, stop } satisfies Answer }
  }

  async function serveCall(protocol: Protocol, body: Body, headers: IncomingHttpHeaders, response: ServerResponse) {
    load.mostAtOnce = Math.max(load.mostAtOnce, ++load.open)
    const { scripted, answer } = await script(protocol, body, headers, false)
    if (options.delayMs) await sleep(options.delayMs)
    load.open--
    const { fault, text, retryAfter } = scripted
    if (scripted.raw) return scripted.raw(response)
    if (fault === 'hang') return
    if (isHttpFault(fault)) {
      if (retryAfter !== undefined) response.setHeader('retry-after', retryAfter)
      return sendJson(response, errorBody(protocol, fault, text), HTTP_FAULTS[fault][0])
    }
    if (fault === 'not-a-stream') return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hello</h1>')
    if (!body.stream || fault === 'whole') return sendJson(response, wholeBody(protocol, answer))
    const [first, rest] = streamParts(protocol, answer)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if (fault === 'stall') response.write(first)
    else if (fault === 'dropped') response.write(first, () => response.destroy())
    else if (fault === 'broken-stream') response.end(first)
    else if (fault === 'stream-error') response.end(first + event(protocol, errorBody(protocol, 'overloaded')))
    else response.end(first + rest)
  }

  async function createBatch(items: { custom_id: string; params: Body }[], headers: IncomingHttpHeaders) {
    const results: object[] = []
    for (const { custom_id, params } of items) {
      const { scripted, answer } = await script('anthropic', params, headers, true)
      const { fault, text } = scripted
      let result: object = { type: 'succeeded', message: wholeBody('anthropic', answer) }
      if (isHttpFault(fault)) result = { type: 'errored', error: errorBody('anthropic', fault, text) }
      else if (fault && /expired|stream|dropped|stall|hang/.test(fault)) result = { type: 'expired' }
      results.push({ custom_id, result })
    }
    // The service promises no order.
    results.reverse()
    const batch = { id: `msgbatch_${batches.length + 1}`, createdAt: new Date().toISOString(), polls: 0, results }
    batches.push(batch)
    return batch
  }

  function describeBatch(batch: SeenBatch) {
    const { id, createdAt, polls, results } = batch
    const ended = options.batchEnded?.(batch) ?? polls > 1
    const [processing, succeeded] = ended ? [0, results.length] : [results.length, 0]
    return {
      id,
      type: 'message_batch',
      created_at: createdAt,
      processing_status: ended ? 'ended' : 'in_progress',
      request_counts: { processing, succeeded, errored: 0, canceled: 0, expired: 0 },
      results_url: ended ? `${url}/v1/messages/batches/${id}/results` : null,
    }
  }

  async function serveBatches(path: string, body: string, headers: IncomingHttpHeaders, response: ServerResponse) {
    const [id, results] = path.split('/').slice(4)
    const step = results ? 'results' : id ? 'poll' : body ? 'create' : 'list'
    const fault = options.batchFault?.(step)
    if (isHttpFault(fault)) return sendJson(response, errorBody('anthropic', fault), HTTP_FAULTS[fault][0])
    if (step === 'list') return sendJson(response, { data: batches.map(describeBatch).reverse(), has_more: false })
    const batch = body ? await createBatch(JSON.parse(body).requests, headers) : batches.find((one) => one.id === id)
    if (!batch) return sendJson(response, errorBody('anthropic', 'unknown-model', 'No such batch.'), 404)
    if (step === 'results') {
      const lines = batch.results.map((result) => `${JSON.stringify(result)}\n`)
      if (fault === 'lost') return response.write(lines[0], () => setTimeout(() => response.destroy(), 20))
      return response.end(lines.join(''))
    }
    if (step === 'poll') batch.polls++
    return fault === 'lost' ? response.destroy() : sendJson(response, describeBatch(batch))
  }

  const server = createServer((request, response) => {
    const chunks: Buffer[] = []
    request.on('data', (chunk) => chunks.push(chunk))
    request.on('end', () => {
      const path = request.url?.split('?')[0] ?? ''
      const body = Buffer.concat(chunks).toString()
      if (path === '/v1/messages') void serveCall('anthropic', JSON.parse(body), request.headers, response)
      else if (path === '/v1/chat/completions') void serveCall('openai', JSON.parse(body), request.headers, response)
      else if (path.startsWith('/v1/messages/batches')) void serveBatches(path, body, request.headers, response)
      else response.writeHead(404).end('Not found')
    })
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const variables = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'made-up-anthropic-key',
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'made-up-openai-key',
  }
  const otherNames = Object.keys(process.env).filter((name) => !MODEL_VARIABLE.test(name))

  return {
    url,
    requests,
    batches,
    load,
    /** The whole environment for a child process. */
    env: { ...Object.fromEntries(otherNames.map((name) => [name, process.env[name]])), ...variables },
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
    },
  }
}

function isHttpFault(fault: string | undefined): fault is keyof typeof HTTP_FAULTS {
  return fault !== undefined && fault in HTTP_FAULTS
}

function sendJson(response: ServerResponse, body: object, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}
