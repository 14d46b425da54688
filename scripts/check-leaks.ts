// Lists the names and numbers of the recorded summaries that their requests lack, for someone to read.
// pnpm exec tsx scripts/check-leaks.ts
import { readFileSync } from 'node:fs'
import { GATE_DEFAULTS } from '../src/gate/options.js'
import { requestHash } from '../src/models/model.js'
import { Recording } from '../src/models/recording.js'
import { toModelRequest } from '../src/models/summary-text.js'
import { loadCorpora } from '../src/reproduce/corpora.js'
import { tidyPrompt } from '../src/run/plan-run.js'
import { shippedRecording } from '../src/run/recorded-summaries.js'
import type { Session } from '../src/sessions/session.js'
import { SETTINGS } from '../src/settings/settings.js'
import { compact } from '../src/strategies/built-in/compact.js'
import { compactRolling } from '../src/strategies/built-in/rolling-summary.js'
import type { Setting } from '../src/strategies/strategy.js'
import { unique } from '../src/support/collections.js'
import { packagePath } from '../src/support/this-package.js'
import { count } from '../src/text/figures.js'
import { loadTokenizer, rememberCounts } from '../src/text/tokenizer.js'
import { toTimeline } from '../src/turns/timeline.js'

const ARMS = [
  [compact, 8192, 'built-in'],
  [compactRolling, 8192, 'built-in'],
  [compactRolling, 32_768, 'built-in'],
  [compactRolling, GATE_DEFAULTS.bundledWindow, 'built-in'],
  [compactRolling, GATE_DEFAULTS.bundledWindow, 'reworded'],
  [compactRolling, GATE_DEFAULTS.bundledWindow, 'forgetful'],
] as const

/** The numbers of sections and of listed messages are the summary's own. */
const LIST_NUMBER = /^[\s#*-]*\d+[.)]|\(\d+\)/gm
const NUMBER = /\d+(?:[.,]\d+)*/
const IDENTIFIER = /[A-Za-z]\w*(?:[_\d]|(?<=[a-z])[A-Z])\w*(?:\.\d+)*/
const CAPITAL_IN_A_SENTENCE = /(?<=[a-z,] )[A-Z][A-Za-z]+/
const KATAKANA = /[\p{sc=Katakana}ー]{2,}/u
const TERM = new RegExp(
  [IDENTIFIER, NUMBER, CAPITAL_IN_A_SENTENCE, KATAKANA].map(({ source }) => source).join('|'),
  'gu',
)

const withoutThousands = (text: string): string => text.replace(/(?<=\d),(?=\d{3}\b)/g, '')

/** A number has to stand whole, with or without thousands marks. A name may be part of a word, or have become a plural. */
function standsIn(text: string, term: string): boolean {
  if (!/^\d/.test(term)) return text.toLowerCase().includes(term.toLowerCase().replace(/s$/, ''))
  const whole = new RegExp(`(?<![\\d.])0*${withoutThousands(term).replaceAll('.', '\\.')}(?!\\d|\\.\\d*[1-9])`)
  return whole.test(text) || whole.test(withoutThousands(text))
}

const countTokens = rememberCounts(await loadTokenizer())
const recording = new Recording(shippedRecording({}) ?? '')
const replyTo = recording.replies(recording.models('summarizer')[0] ?? '', 'summarizer')

/** By the request's hash. */
async function callsOf(session: Session, isCut: boolean): Promise<Map<string, { request: string; reply: string }>> {
  const calls = new Map<string, { request: string; reply: string }>()
  const { turns } = toTimeline(session, countTokens)
  for (const [strategy, window, name] of isCut ? ARMS.slice(0, 1) : ARMS) {
    const prompt = tidyPrompt(readFileSync(packagePath(`examples/prompts/${name}.md`), 'utf8'))
    const summarize: Setting['summarize'] = async (asked) => {
      const request = toModelRequest(asked, { prompt, repeat: 1, countTokens })
      const reply = replyTo(request).text
      calls.set(requestHash(request), { request: `${request.system}\n${request.text}`, reply })
      return reply
    }
    const capacity = window - SETTINGS.outputReserve.default - countTokens(session.system ?? '')
    const memory = strategy.start({ capacity, countTokens, prompt, summarize })
    for (const turn of turns) await memory.observe(turn)
  }
  return calls
}

const checked = new Set<string>()
const totals = { terms: 0, missing: 0, answers: 0 }
const { sessions, corpusOf } = await loadCorpora({ jobs: 1 })
for (const session of sessions) {
  const answers = session.probes?.flatMap((probe) => probe.answers).join('\n') ?? ''
  for (const [hash, { request, reply }] of await callsOf(session, corpusOf.get(session.id) === 'cut')) {
    if (checked.has(hash)) continue
    checked.add(hash)
    const written = reply.replace(LIST_NUMBER, '')
    const terms = unique(written.match(TERM) ?? [])
    totals.terms += terms.length
    for (const term of terms.filter((one) => !standsIn(request, one))) {
      const isInAnswer = standsIn(answers, term)
      totals.missing++
      totals.answers += Number(isInAnswer)
      const at = [...written.matchAll(TERM)].find(([found]) => found === term)?.index ?? 0
      const passage = written.slice(Math.max(0, at - 50), at + term.length + 40).replace(/\s+/g, ' ')
      console.log([session.id, hash, term, isInAnswer ? 'in an answer' : '', passage].join('\t'))
    }
  }
}
console.log(
  `${count(checked.size)} summaries have ${count(totals.terms)} names and numbers. Their requests lack ${count(totals.missing)}, of which ${count(totals.answers)} stand in some probe's answer.`,
)
