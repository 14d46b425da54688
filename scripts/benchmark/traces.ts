import { appendFileSync, rmSync } from 'node:fs'
import { measureProcess } from './measure-process.js'
import { beside, fresh, row } from './workbench.js'

const MEGABYTES = Number(process.env.BOTHWAYS_TRACE_MB ?? 500)
const CALLS_IN_A_THREAD = 400

interface Said {
  role: 'user' | 'assistant'
  text: string
}

const startOf = (call: number): number => Date.UTC(2026, 0, 1) + call * 1000

/** A line for each model call, whose last message is the reply. */
const EXPORTS: Record<string, (said: Said[], thread: string, call: number) => unknown> = {
  LangSmith(said, thread_id, call) {
    const messages = said.map(({ role, text }) => ({
      lc: 1,
      type: 'constructor',
      id: ['langchain', 'schema', 'messages', role === 'user' ? 'HumanMessage' : 'AIMessage'],
      kwargs: { content: text },
    }))
    return {
      ...{ id: `${call}`, trace_id: `${call}`, run_type: 'llm', start_time: new Date(startOf(call)).toISOString() },
      extra: { metadata: { thread_id } },
      inputs: { messages: [messages.slice(0, -1)] },
      outputs: { generations: [[{ message: messages.at(-1) }]] },
    }
  },
  GenAI(said, thread, call) {
    const messages = said.map(({ role, text }) => ({ role, parts: [{ type: 'text', content: text }] }))
    return otlpLine(call, [
      ['gen_ai.operation.name', 'chat'],
      ['gen_ai.conversation.id', thread],
      ['gen_ai.input.messages', JSON.stringify(messages.slice(0, -1))],
      ['gen_ai.output.messages', JSON.stringify(messages.slice(-1))],
    ])
  },
  OpenInference(said, thread, call) {
    const messages = said.flatMap(({ role, text }, index) => {
      const name = index < said.length - 1 ? `llm.input_messages.${index}` : 'llm.output_messages.0'
      return [
        [`${name}.message.role`, role],
        [`${name}.message.content`, text],
      ]
    })
    return otlpLine(call, [['openinference.span.kind', 'LLM'], ['session.id', thread], ...messages])
  },
}

function otlpLine(call: number, pairs: string[][]): unknown {
  const attributes = pairs.map(([key, stringValue]) => ({ key, value: { stringValue } }))
  const span = { traceId: `${call}`, spanId: `${call}`, startTimeUnixNano: `${startOf(call)}000000`, attributes }
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }
}

export async function onTraces(): Promise<void> {
  for (const [name, lineOf] of Object.entries(EXPORTS)) {
    const file = `${fresh()}.jsonl`
    let said: Said[] = []
    for (let [call, bytes] = [0, 0]; bytes < MEGABYTES * 2 ** 20; call++) {
      if (call % CALLS_IN_A_THREAD === 0) said = []
      for (const role of ['user', 'assistant'] as const)
        said.push({ role, text: `Bin ${call} is "full".\n`.repeat(25) })
      const line = `${JSON.stringify(lineOf(said, `thread-${Math.floor(call / CALLS_IN_A_THREAD)}`, call))}\n`
      appendFileSync(file, line)
      bytes += line.length
    }
    const floor = await measureProcess(() => [beside('read-trace'), file, 'parse'], 1)
    const ours = await measureProcess(() => [beside('read-trace'), file], 1)
    rmSync(file)
    const ratio = ours.seconds / floor.seconds
    const work = `Reading ${MEGABYTES} MB of ${name} traces, beside parsing them`
    row(work, ours, floor, `${ratio.toFixed(1)} ×`, 'at most 3 ×, under 1 GB', ratio <= 3 && ours.megabytes < 1024)
  }
}
