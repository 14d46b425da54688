// Each tracing tool's export, read as spans.

import { memoize } from '../../support/collections.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../../support/fields.js'
import { argumentsOf } from '../../support/json.js'
import type { TraceFormat, TraceSpan } from '../formats/format.js'
import { requestOf } from './payloads.js'

/** Runs as the SDK dumps them, as the command exports them, or as a post and a patch with one id. */
export const langSmith: TraceFormat = {
  name: 'LangSmith',
  unit: 'trace',
  cure: 'Export with "langsmith trace export DIR --full", and record without LANGSMITH_HIDE_INPUTS',
  recognises: (value) => rowsOf(value, 'runs').some((run) => 'run_type' in run || 'dotted_order' in run),
  spansOf: (value) => rowsOf(value, 'runs').flatMap(runsUnder),
}

function runsUnder(run: Fields): TraceSpan[] {
  const id = stringOf(run.id, run.run_id)
  const mayBeCall = run.run_type
    ? run.run_type === 'llm'
    : ['generations', 'choices'].some((name) => name in fieldsOf(run.outputs))
  const span: TraceSpan = {
    id,
    trace: stringOf(run.trace_id, id),
    parent: stringOf(run.parent_run_id),
    kind: mayBeCall ? 'model' : run.run_type === 'tool' ? 'tool' : undefined,
    at: millisecondsOf(run.start_time),
    input: run.inputs,
    output: run.outputs,
    // The run's own `session_id` is the project.
    ...fromMetadata(fieldsOf(run.extra).metadata ?? run.custom_metadata),
  }
  return [span, ...listOf(run.child_runs).flatMap(runsUnder)]
}

/** A downloaded trace, a page of the API, or the rows of an export in camel or snake case. */
export const langfuse: TraceFormat = {
  name: 'Langfuse',
  unit: 'trace',
  cure:
    'A download of 350 observations or more has no text. Get /api/public/v2/observations?fields=core,basic,io ' +
    'instead, and record without a mask',
  recognises: (value) =>
    rowsOf(value, 'observations', 'data', 'traces').some((row) => isObservation(row) || isTraceRow(row)),
  spansOf(value) {
    const trace = fieldsOf(fieldsOf(value).trace ?? value)
    return rowsOf(value, 'observations', 'data', 'traces').flatMap((row) => {
      if (listOf(row.observations).length > 0) return langfuse.spansOf(row)
      const thread = stringOf(row.sessionId, row.session_id, trace.sessionId)
      if (!isObservation(row)) return { trace: stringOf(row.id), thread }
      const metadata = fieldsOf(argumentsOf(row.metadata))
      const [known, own] = [
        fromAttributes(new Map(Object.entries(fieldsOf(metadata.attributes)))),
        fromMetadata(metadata),
      ]
      return {
        ...known,
        id: stringOf(row.id),
        trace: stringOf(row.traceId, row.trace_id),
        parent: stringOf(row.parentObservationId, row.parent_observation_id),
        kind: row.type === 'GENERATION' ? 'model' : row.type === 'TOOL' ? 'tool' : undefined,
        at: millisecondsOf(row.startTime ?? row.start_time),
        thread: thread ?? own.thread ?? known.thread,
        isSummarizer: own.isSummarizer ?? known.isSummarizer,
        input: row.input ?? known.input,
        output: row.output ?? known.output,
      }
    })
  },
}

function isObservation(row: Fields): boolean {
  return /^[A-Z]+$/.test(String(row.type)) && ('traceId' in row || 'trace_id' in row)
}

/** It names the session of observations that stand in another file. */
function isTraceRow(row: Fields): boolean {
  return 'timestamp' in row && 'bookmarked' in row && ('sessionId' in row || 'session_id' in row)
}

/** What a trace processor saves of each trace and span. */
export const agentsSdk: TraceFormat = {
  name: 'OpenAI Agents SDK trace',
  unit: 'trace',
  cure:
    "A Responses model's spans have no text: save the session's items, from getItems() or get_items(), instead. " +
    'With other models, include sensitive data in traces',
  recognises: (value) => rowsOf(value, 'data').some(({ object }) => object === 'trace' || object === 'trace.span'),
  spansOf: (value) =>
    rowsOf(value, 'data').map((row) => {
      if (row.object === 'trace') return { trace: stringOf(row.id), thread: stringOf(row.group_id) }
      const { type, input, output, _input, _response } = fieldsOf(row.span_data)
      return {
        id: stringOf(row.id),
        trace: stringOf(row.trace_id),
        parent: stringOf(row.parent_id),
        kind: type === 'generation' || type === 'response' ? 'model' : type === 'function' ? 'tool' : undefined,
        at: millisecondsOf(row.started_at),
        input: input ?? _input,
        output: output ?? _response,
      }
    }),
}

/** The rows of a list, of the first of these fields that holds one, or else the value as one row. */
function rowsOf(value: unknown, ...names: string[]): Fields[] {
  const lists = [value, ...names.map((name) => fieldsOf(value)[name])]
  return listOf(lists.find((list) => listOf(list).length > 0) ?? [value])
}

/** A time with no zone is UTC. */
function millisecondsOf(time: unknown): number | undefined {
  if (typeof time !== 'string') return typeof time === 'number' ? time : undefined
  return Date.parse(time.replace('T', ' ') + (/(Z|:[\d.]+[+-][\d:]+)$/.test(time) ? '' : 'Z')) || undefined
}

type Attributes = ReadonlyMap<string, unknown>

const GROUPS = ['resourceSpans', 'resource_spans', 'batches', 'resourceLogs', 'resourceMetrics']

/** OpenTelemetry's JSON, which Tempo wraps in `trace` and Jaeger in `result`. */
export const otlp: TraceFormat = {
  name: 'OTLP JSON',
  unit: 'trace',
  cure:
    'Record with OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and ' +
    'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only, or without OPENINFERENCE_HIDE_INPUTS. ' +
    'Where messages are cut, raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT',
  recognises: (value) => Array.isArray(fieldsOf(value).resourceSpans) || scopesOf(value).length > 0,
  spansOf: (value) => within(scopesOf(value), 'spans', 'logRecords').map(spanOf),
}

function scopesOf(value: unknown): Fields[] {
  const { trace, result } = fieldsOf(value)
  const groups = within([fieldsOf(trace ?? result ?? value)], ...GROUPS)
  return within(groups, 'scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'scopeLogs', 'scopeMetrics')
}

function within(owners: readonly Fields[], ...names: string[]): Fields[] {
  return owners.flatMap((owner) => names.flatMap((name) => listOf(owner[name])))
}

function spanOf(span: Fields): TraceSpan {
  const attributes = new Map<string, unknown>()
  for (const owner of [...listOf(span.events), span])
    for (const { key, value } of listOf(owner.attributes)) attributes.set(String(key), plainValue(value))
  const isCut = Number(span.droppedAttributesCount ?? span.dropped_attributes_count) > 0
  const id = stringOf(span.spanId, span.span_id)
  // A log record stands within the span that it names, which may have many.
  const logged = stringOf(span.timeUnixNano, span.observedTimeUnixNano)
  return {
    id: logged ? `${id} ${logged}` : id,
    trace: stringOf(span.traceId, span.trace_id),
    parent: logged ? id : stringOf(span.parentSpanId, span.parent_span_id),
    at: Number(span.startTimeUnixNano ?? span.start_time_unix_nano ?? logged) / 1e6 || undefined,
    ...fromAttributes(attributes, isCut),
  }
}

/** What the console exporter of OpenTelemetry for Python writes. */
export const otelConsole: TraceFormat = {
  ...otlp,
  recognises: (value) => 'span_id' in fieldsOf(fieldsOf(value).context) && 'attributes' in fieldsOf(value),
  spansOf: (value) =>
    listOf([value]).map(({ context, parent_id, start_time, attributes }) => ({
      id: stringOf(fieldsOf(context).span_id),
      trace: stringOf(fieldsOf(context).trace_id),
      parent: stringOf(parent_id),
      at: millisecondsOf(start_time),
      ...fromAttributes(new Map(Object.entries(fieldsOf(attributes)))),
    })),
}

function plainValue(typed: unknown): unknown {
  const { stringValue, arrayValue, kvlistValue, intValue, boolValue, doubleValue } = fieldsOf(typed)
  if (stringValue !== undefined) return stringValue
  if (arrayValue) return listOf(fieldsOf(arrayValue).values).map(plainValue)
  if (kvlistValue)
    return Object.fromEntries(listOf(fieldsOf(kvlistValue).values).map(({ key, value }) => [key, plainValue(value)]))
  return intValue ?? boolValue ?? doubleValue
}

/** What the attributes of GenAI, OpenInference and the AI SDK say of a span. `isCut`: some were dropped. */
function fromAttributes(attributes: Attributes, isCut = false): TraceSpan {
  const first = (...wanted: string[]): unknown => wanted.map((name) => attributes.get(name)).find(Boolean)
  const listed = (current: string, older: string): Fields[] | undefined =>
    isCut ? undefined : (flattenedMessages(attributes, current) ?? flattenedMessages(attributes, older))
  const kind = kindOf(attributes)
  const metadata = fromMetadata(attributes.get('metadata'))
  const thread = stringOf(first('session.id', 'gen_ai.conversation.id', 'langfuse.session.id'), metadata.thread)
  if (kind !== 'model') return { kind, thread }
  const [text, toolCalls] = [attributes.get('ai.response.text'), argumentsOf(attributes.get('ai.response.toolCalls'))]
  const messages = first('gen_ai.input.messages', 'ai.prompt.messages', 'langfuse.observation.input')
  // A provider's own request says more than its flattened copy, which has one result to a message and no response id.
  const whole = attributes.get('input.value')
  const request = !messages && /"model":/.test(String(whole)) ? fieldsOf(argumentsOf(whole)) : {}
  return {
    kind,
    thread,
    isSummarizer: metadata.isSummarizer,
    followsCompaction: attributes.get('gen_ai.conversation.compacted') === true || undefined,
    system: attributes.get('gen_ai.system_instructions'),
    input:
      messages ??
      (request.model && requestOf(request) ? request : listed('llm.input_messages.', 'gen_ai.prompt.')) ??
      first('input.value', 'gen_ai.prompt'),
    output:
      first('gen_ai.output.messages', 'langfuse.observation.output') ??
      listed('llm.output_messages.', 'gen_ai.completion.') ??
      (text || toolCalls ? { text, toolCalls } : first('output.value', 'gen_ai.completion')),
    previous: stringOf(attributes.get('gen_ai.request.previous_response.id')),
    response: stringOf(first('gen_ai.response.id'), RESPONSE_ID.exec(String(first('output.value')))?.[1]),
  }
}

const RESPONSE_ID = /"id": ?"((resp|msg)_\w+)"/

/** Spans that are no calls can carry messages too, so a span's own word comes first. */
function kindOf(attributes: Attributes): TraceSpan['kind'] {
  const names = ['ai.operationId', 'openinference.span.kind', 'gen_ai.operation.name', 'langfuse.observation.type']
  const named = stringOf(...names.map((name) => attributes.get(name)))
  if (named === undefined) {
    const hasMessages = (name: string): boolean => /^(gen_ai\.(prompt|input\.)|llm\.(input|output)_messages)/.test(name)
    return [...attributes.keys()].some(hasMessages) || attributes.has('gen_ai.request.model') ? 'model' : undefined
  }
  if (/^(llm|chat|generate_content|text_completion|generation)$|\.do(Generate|Stream)$/i.test(named)) return 'model'
  return /tool/i.test(named) ? 'tool' : undefined
}

/** What LangChain notes of a run, whichever tool records it. */
function fromMetadata(metadata: unknown): Pick<TraceSpan, 'thread' | 'isSummarizer'> {
  const { thread_id, session_id, conversation_id, lc_source } = fieldsOf(argumentsOf(metadata))
  return {
    thread: stringOf(thread_id, session_id, conversation_id),
    isSummarizer: lc_source === 'summarization' || undefined,
  }
}

/** OpenInference's names for the elements of a list, which say nothing more. */
const ELEMENT = /^(message|message_content|tool_call)$/

/** Every call has the same names again. */
const pathOf = memoize((name: string) => name.split('.').filter((step) => !ELEMENT.test(step)), 50_000)

/** Rebuilds chat messages from attributes such as `llm.input_messages.3.message.tool_calls.0.tool_call.id`. */
function flattenedMessages(attributes: Attributes, prefix: string): Fields[] | undefined {
  const root: Record<string, unknown> = {}
  for (const [name, value] of attributes) {
    if (!name.startsWith(prefix) || name.includes('__proto__')) continue
    const path = pathOf(name)
    let owner = root
    // The prefix is two steps.
    for (let depth = 2; depth < path.length - 1; depth++) {
      const step = path[depth] as string
      if (!isFields(owner[step])) owner[step] = {}
      owner = owner[step] as typeof root
    }
    owner[path.at(-1) as string] = value
  }
  // Keys that are numbers come in the order of numbers.
  const inOrder = (list: unknown): Fields[] => listOf(Object.values(fieldsOf(list)))
  // A call among the contents is in `tool_calls` too.
  const partOf = (part: Fields): Fields[] => (part.type === 'tool_use' ? [] : [{ type: 'text', ...part }])
  const messages = inOrder(root)
  if (messages.length === 0) return undefined
  return messages.map(({ role, content, contents, tool_calls, tool_call_id, name }) => ({
    role: role ?? (tool_call_id ? 'tool' : /output|completion/.test(prefix) ? 'assistant' : 'user'),
    content: contents ? inOrder(contents).flatMap(partOf) : (content ?? ''),
    tool_calls: tool_calls && inOrder(tool_calls),
    tool_call_id,
    name,
  }))
}
