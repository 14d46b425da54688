import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { locomo, longMemEval } from '../formats/benchmarks.js'
import {
  chatRequest,
  messageArray,
  messageLines,
  responsesRequest,
  shareGpt,
  sweAgent,
  tauBench,
} from '../formats/chat.js'
import { chatGpt } from '../formats/chatgpt.js'
import { claudeCode } from '../formats/claude-code.js'
import { codex } from '../formats/codex.js'
import type { Format, TraceFormat } from '../formats/format.js'
import { geminiCli } from '../formats/gemini.js'
import { opencode } from '../formats/opencode.js'
import { isMarkedAsOurs, readOwnFormat } from '../formats/own-format.js'
import { pi } from '../formats/pi.js'
import { fieldOf } from '../lenient-schema.js'
import { agentsSdk, langfuse, langSmith, otelConsole, otlp } from '../traces/exports.js'

/** In the order in which they are tried: those with the most particular marks first. */
export const TRANSCRIPT_FORMATS: readonly Format[] = [
  claudeCode,
  codex,
  pi,
  geminiCli,
  opencode,
  chatGpt,
  sweAgent,
  tauBench,
  shareGpt,
  chatRequest,
  responsesRequest,
  messageArray,
  messageLines,
]

const ours: Format = {
  name: 'bothways',
  unit: 'value',
  recognises: (value) => fieldOf(value, 'messages') !== undefined,
  read: (value, { file, warn }) => readOwnFormat(value, file, warn),
}

const FORMATS = [locomo, longMemEval, otlp, otelConsole, langSmith, langfuse, agentsSdk, ...TRANSCRIPT_FORMATS, ours]

export const FORMAT_NAMES = [...new Set(FORMATS.map(({ name }) => name))].join(', ')

export function recogniseFormat(value: unknown): Format | TraceFormat | undefined {
  // Its calls have the very fields that mark a session as ours.
  if (geminiCli.recognises(value)) return geminiCli
  return isMarkedAsOurs(value) ? ours : FORMATS.find((format) => format.recognises(value))
}

/** An agent recorded it, so its ids are nobody's choice and may repeat. */
export function isAgentsRecord(format: Format | TraceFormat): boolean {
  return format.unit === 'trace' || TRANSCRIPT_FORMATS.includes(format)
}

/** Translations, lint reports and manifests have `messages` or `probes` too, but none with a role or content. */
export function onlyResemblesOurs(format: Format | TraceFormat, value: unknown): boolean {
  if (format !== ours) return false
  const isTalk = (item: unknown): boolean => ['role', 'content', 'question'].some((name) => fieldOf(item, name))
  return !Object.values(Object(value)).some((field) => Array.isArray(field) && field.some(isTalk))
}

const SNIFFED_BYTES = 2 ** 16
const STARTS_AS_JSON = /^(?:\s|\uFFFD|\/\/.*\n)*[[{]/
const SESSION_FIELD =
  /["'“](?:role["'”]\s*:\s*["'“](?:user|assistant|system)|(?:dia_id|haystack_dates|parentUuid|projectHash|current_node|conversations|resourceSpans|run_type|parentObservationId|span_data)"\s*:|session_meta")/i

/** For a file that cannot be parsed: whether it is JSON Lines by name, or starts as a session does in any encoding. */
export async function looksLikeSession(file: string): Promise<boolean> {
  if (/\.(jsonl|ndjson|traj)$/i.test(file)) return true
  // A file that cannot be opened may well be one.
  const head = await text(createReadStream(file, { end: SNIFFED_BYTES })).catch(() => undefined)
  const visible = head?.replaceAll('\0', '')
  return visible === undefined || (STARTS_AS_JSON.test(visible) && SESSION_FIELD.test(visible))
}
