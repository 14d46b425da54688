import { argumentsOf, type Fields, fieldsOf, listOf, stringOf } from '../../support/fields.js'
import type { Span, TraceFormat } from '../formats/format.js'
import { fromAttributes, fromMetadata } from './otlp.js'

/** Runs as the SDK dumps them, as the command exports them, or as a post and a patch with one id. */
export const langSmith: TraceFormat = {
  name: 'LangSmith',
  unit: 'trace',
  cure: 'Export with "langsmith trace export DIR --full", and record without LANGSMITH_HIDE_INPUTS',
  recognises: (value) => rowsOf(value, 'runs').some((run) => 'run_type' in run || 'dotted_order' in run),
  spansOf: (value) => rowsOf(value, 'runs').flatMap(runsUnder),
}

function runsUnder(run: Fields): Span[] {
  const id = stringOf(run.id, run.run_id)
  const mayBeCall = run.run_type ? run.run_type === 'llm' : 'generations' in fieldsOf(run.outputs)
  const span: Span = {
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
  recognises: (value) => rowsOf(value, 'observations', 'data').some((row) => isObservation(row) || isTraceRow(row)),
  spansOf(value) {
    const trace = fieldsOf(fieldsOf(value).trace ?? value)
    return rowsOf(value, 'observations', 'data').map((row) => {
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
  return Date.parse(time.replace(' ', 'T') + (/(Z|[+-]\d\d:?\d\d)$/.test(time) ? '' : 'Z')) || undefined
}
