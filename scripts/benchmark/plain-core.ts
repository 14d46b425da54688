// Three strategies as plain calls to the core, with js-tiktoken, nothing remembered, and a summarizer that does no work.
import { readFileSync } from 'node:fs'
import { Tiktoken } from 'js-tiktoken/lite'
import ranks from 'js-tiktoken/ranks/cl100k_base'
import * as core from '../../src/core/index.js'
import type { Session } from '../../src/sessions/session.js'

const encoder = new Tiktoken(ranks)
const estimateTokens = (text: string): number => encoder.encode(text, [], []).length
const summarize: core.SummarizeFn = async ({ text }) => text.slice(-4800)
const { messages, probes = [] }: Session = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'))
const turns = core.groupHistoryIntoTurns(
  messages.map((message, index) => ({ ...message, createdAt: String(index) })),
  [],
)
let priorState: core.CompactionState | undefined

function fit(kept: readonly core.HistoryTurn[], budget: number): void {
  const contents = kept.flatMap((turn) => turn.messages)
  const set: core.WorkingSet = {
    ...{ systemPrompt: '', thoughts: [], memories: [], retrievables: [], tools: { all: () => [], setHidden() {} } },
    messages: contents.map(({ content }, index) => ({
      id: `m${index}`,
      content,
      createdAt: { toMillis: () => index },
    })),
  }
  core.subtractToFit(set, budget, [], { estimateTokens, outputReserve: 0 })
}

async function assemble(known: number, query: string): Promise<void> {
  // Copies, as the core would otherwise remember each turn's words.
  const history = turns.slice(0, known).map((turn) => ({ ...turn }))
  const historyBudget = 8192 - 512 - estimateTokens(query)
  const compacted = await core.assembleCompactedTurns(history, { summarize, estimateTokens, priorState })
  priorState = compacted
  fit(compacted.turns, historyBudget)
  fit(core.selectRelevantTurns(history, query, { estimateTokens, historyBudget }), historyBudget)
  fit(core.selectNaiveTurns(history, historyBudget, { estimateTokens }), historyBudget)
}

for (const [index, turn] of turns.entries()) await assemble(index, turn.messages[0]?.content ?? '')
for (const { question = '' } of probes) await assemble(turns.length, question)
