import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { messageOf } from '../../support/errors.js'
import { fieldsOf } from '../../support/fields.js'
import { parseJson } from '../../support/json.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { SummaryRequest } from '../summary-text.js'
import { anthropicMessages, chatCompletions, responses } from './protocols.js'

const HOST = '127.0.0.1'
const LONGEST_REQUEST_BYTES = 32 * 2 ** 20
// Anthropic's clients add a /v1 of their own.
const PATH = /^\/(\d+)(?:\/v1)*(\/[^?]*)/
const COUNT_TOKENS = '/messages/count_tokens'
const PROTOCOLS = new Map([
  ['/chat/completions', chatCompletions],
  ['/responses', responses],
  ['/messages', anthropicMessages],
  [COUNT_TOKENS, anthropicMessages],
])

/** What a client needs to call the run's summarizer. */
export interface ModelAddress {
  name: string
  /** It ends in `/v1`, and lasts for one call of the function. */
  baseUrl: string
  /** Made up for the run. */
  apiKey: string
}

/** Whoever answers the requests that come to one base URL. */
export interface Answerer {
  answer(request: SummaryRequest): Promise<string>
  /** A request got no further than the endpoint. */
  turnedAway(reason: string): void
  countTokens: CountTokens
}

/** A server on this machine that speaks OpenAI's protocols and Anthropic's. It knows no model and no real key. */
export class LoopbackEndpoint {
  private readonly apiKey = `bothways-${randomUUID()}`
  private readonly answerers = new Map<number, Answerer>()
  private lastId = 0
  private origin = ''
  private readonly server: Server = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => refuse(response, 400, messageOf(error)))
  })

  static async start(): Promise<LoopbackEndpoint> {
    const endpoint = new LoopbackEndpoint()
    await once(endpoint.server.listen(0, HOST), 'listening')
    endpoint.origin = `http://${HOST}:${(endpoint.server.unref().address() as AddressInfo).port}`
    return endpoint
  }

  /** Gives `work` a base URL of its own, which tells whose requests are whose. */
  async lend<T>(answerer: Answerer, work: (address: Omit<ModelAddress, 'name'>) => T | Promise<T>): Promise<T> {
    const id = ++this.lastId
    this.answerers.set(id, answerer)
    try {
      return await work({ baseUrl: `${this.origin}/${id}/v1`, apiKey: this.apiKey })
    } finally {
      this.answerers.delete(id)
    }
  }

  close(): void {
    this.server.close().closeAllConnections()
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method, headers } = request
    const [, id, path = url] = PATH.exec(url) ?? []
    const answerer = this.answerers.get(Number(id))
    const turnAway = (status: number, reason: string, told = answerer ? [answerer] : []): void => {
      for (const one of told) one.turnedAway(reason)
      refuse(response, status, reason)
    }
    response.setHeader('connection', 'close')

    if (headers['x-api-key'] !== this.apiKey && headers.authorization !== `Bearer ${this.apiKey}`) {
      return turnAway(401, 'The key is wrong. Give the client model.apiKey.')
    }
    if (!answerer) {
      const reason =
        'The base URL is not that of a call under way. Use the model.baseUrl of each call, and await the reply.'
      return turnAway(404, reason, [...this.answerers.values()])
    }
    const protocol = method === 'POST' && PROTOCOLS.get(path)
    if (!protocol) {
      return turnAway(404, `There is no ${method} ${path}. Use /chat/completions, /responses or /messages.`)
    }
    const bytes = await buffer(upTo(LONGEST_REQUEST_BYTES, request))
    if (bytes.length > LONGEST_REQUEST_BYTES)
      return turnAway(413, 'The request is larger than 32 MB. Send less of the history.')
    const body = fieldsOf(parseJson(new TextDecoder().decode(bytes)))
    if (protocol.wantsStructure(body)) {
      const cure = 'Ask for the format in the prompt, not by a schema or a forced tool call.'
      return turnAway(400, `Replies are text alone. ${cure}`)
    }

    const asked = protocol.read(body)
    if (!asked.text && !asked.system) return turnAway(400, 'The request is not JSON with a list of messages.')
    const inputTokens = answerer.countTokens(asked.system) + answerer.countTokens(asked.text)
    if (path === COUNT_TOKENS) return send(response, 200, { input_tokens: inputTokens })
    const text = await answerer.answer(asked)
    const answer = { model: String(body.model), text, inputTokens, outputTokens: answerer.countTokens(text) }
    if (!body.stream) return send(response, 200, protocol.whole(answer))
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(protocol.stream(answer, body).join(''))
  }
}

/** Ends with the chunk that passes the limit, and leaves the connection open for the refusal. */
async function* upTo(limit: number, request: IncomingMessage): AsyncGenerator<Buffer> {
  let length = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    yield chunk
    length += chunk.length
    if (length > limit) return
  }
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** In a shape that both providers' clients read, and with a status that they do not retry: the run has done so already. */
function refuse(response: ServerResponse, status: number, message: string): void {
  const type = status === 401 ? 'authentication_error' : 'invalid_request_error'
  send(response, status, { type: 'error', error: { type, message } })
}
