// A real LangChain agent, with its summarization middleware, against a scripted server. Its tracer writes to a file.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BaseTracer } from '@langchain/core/tracers/base'
import { ChatOpenAI } from '@langchain/openai'
import { createAgent, summarizationMiddleware, tool } from 'langchain'
import { expect, it } from 'vitest'
import { z } from 'zod'
import * as bothways from '../src/index.js'
import { jsonLines } from './read-files.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'

const SYSTEM = 'You help in a warehouse.'
const RULE = 'Never book the night ferry for any shipment.'
/** The gate takes its window from the history at compactions, which must be of some size. */
const DETAIL = ' It is dry and sealed.'.repeat(400)

/** Keeps each run as LangSmith's tracer would post it. */
class FileTracer extends BaseTracer {
  name = 'file'
  rows = []
  async persistRun() {}
  onRunUpdate({ child_runs: _children, ...run }) {
    this.rows.push(JSON.parse(JSON.stringify(run)))
  }
}

async function recordTrace() {
  let summaries = 0
  const messageFor = ({ text, body: { messages } }) => {
    if (messages[0].role !== 'system') return { content: `Summary ${++summaries}: some shipments were looked up.` }
    const [ref] = /SHP-\d+/.exec(text) ?? []
    if (!ref || messages.at(-1).role === 'tool') return { content: ref ? `I found ${ref}.` : 'Understood.' }
    const call = { id: `call_${ref}`, type: 'function', function: { name: 'find', arguments: JSON.stringify({ ref }) } }
    return { content: '', tool_calls: [call] }
  }
  const server = await serve({
    reply: (request) => ({
      // LangChain replaces a message by a later one with the same id, so each reply needs its own.
      raw(response) {
        const choices = [{ message: { role: 'assistant', ...messageFor(request) } }]
        response
          .setHeader('content-type', 'application/json')
          .end(JSON.stringify({ id: `r${server.requests.length}`, choices }))
      },
    }),
  })
  const model = new ChatOpenAI({
    model: 'scripted',
    apiKey: 'made-up',
    configuration: { baseURL: server.env.OPENAI_BASE_URL },
  })
  const find = tool(({ ref }) => `${ref} is at depot D${ref.slice(4) * 7}.${DETAIL}`, {
    name: 'find',
    schema: z.object({ ref: z.string() }),
  })
  const middleware = [summarizationMiddleware({ model, trigger: { messages: 12 }, keep: { messages: 4 } })]
  const agent = createAgent({ model, tools: [find], systemPrompt: SYSTEM, middleware })
  const tracer = new FileTracer({ _awaitHandler: true })
  let messages = []
  for (const content of [RULE, ...[1, 2, 3, 4, 5, 6].map((n) => `Look up SHP-410${n}.`)]) {
    const config = { callbacks: [tracer], metadata: { thread_id: 'yard' } }
    messages = (await agent.invoke({ messages: [...messages, { role: 'user', content }] }, config)).messages
  }
  const dir = scratch()
  writeFileSync(join(dir, 'trace.jsonl'), jsonLines(tracer.rows))
  const sent = server.requests.map(({ body }) => body.messages).filter(([first]) => first.role === 'system')
  return { dir, summaries, sent }
}

const textOf = (content) => (Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? ''))

/** A request's history, as a context shows it. */
function rendered([, summary, ...rest]) {
  const lines = rest.flatMap(({ role, content, tool_calls = [] }) => [
    `${role === 'tool' ? 'result' : role}: ${textOf(content)}`,
    ...tool_calls.map((call) => `tool find(ref: ${JSON.parse(call.function.arguments).ref})`),
  ])
  return [textOf(summary.content), ...lines].join('\n')
}

it('audit, bench and gate work on its trace, and recorded is what the model was sent', async () => {
  const { dir: cwd, summaries, sent } = await recordTrace()
  expect(summaries).toBeGreaterThan(1)

  expect((await runCli(['audit', 'trace.jsonl', '--out', 'audit'], { cwd })).code).toBe(0)
  expect(readCsv(cwd, 'audit', 'compactions.csv')).toHaveLength(summaries)
  expect(JSON.stringify(readCsv(cwd, 'audit', 'findings.csv'))).toContain('night ferry')
  expect((await runCli(['bench', 'trace.jsonl', '--out', 'run'], { cwd })).code).toBe(0)
  expect(readCsv(cwd, 'run', 'summary.csv').map(({ strategy }) => strategy)).toContain('recorded')
  const gate = ['gate', 'trace.jsonl', '--baseline', 'baseline']
  expect(await runCli([...gate, '--update-baseline'], { cwd })).toMatchObject({ code: 0 })
  expect(await runCli(gate, { cwd })).toMatchObject({ code: 0 })

  const { session } = (await bothways.readSessions([join(cwd, 'trace.jsonl')]).next()).value
  const replies = session.messages.filter(({ role }) => role === 'assistant')
  expect(replies).toHaveLength(sent.length)
  const probes = replies.map(({ id }) => ({
    id: `after-${id}`,
    question: 'Which ferry?',
    answers: ['night'],
    evidence: ['m1'],
    after: id,
  }))
  const out = join(cwd, 'probed')
  writeFileSync(join(cwd, 'probed.json'), JSON.stringify({ ...session, probes }))
  await bothways.bench({ paths: [join(cwd, 'probed.json')], strategies: ['recorded'], out })
  const compacted = [...sent.entries()].filter(([, request]) => textOf(request[1].content).includes('Summary'))
  expect(compacted.length).toBeGreaterThan(4)
  const contextAfter = async (index) => {
    const { results } = await bothways.explain(out, 'yard', probes[index].id, { strategy: 'recorded' })
    return results[0].context.replace(/^\[\w{3} \d+ \w{3} \d{4}\]\n/gm, '')
  }
  for (const [index, request] of compacted) {
    // A request that follows a result is the context after the turn before. Any other starts its own turn's.
    if (request.at(-1).role === 'tool') expect(await contextAfter(index - 1)).toBe(`${rendered(request)}\n`)
    else if (sent[index + 1][1].content === request[1].content)
      expect((await contextAfter(index)).split(/\nassistant: \n[^\n]*\nresult: .*\n$/)[0]).toBe(rendered(request))
  }
})
