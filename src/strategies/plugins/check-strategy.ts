import { isDeepStrictEqual } from 'node:util'
import { extractiveSummarizer } from '../../models/extractive.js'
import { messageOf } from '../../support/errors.js'
import { type Random, seededRandom } from '../../support/random.js'
import { type CountTokens, loadTokenizer, rememberCounts } from '../../text/tokenizer.js'
import { type PlainMessage, toTurns } from '../../turns/to-turns.js'
import type { Turn } from '../../turns/turn.js'
import type { Context, Strategy } from '../strategy.js'

const CAPACITIES = [60, 700, 4000]
const QUERIES = ['Which port does the staging database use?', '', '倉庫の住所は?', '<|endoftext|> src/app.ts']

/**
 * The contract that every strategy has to keep, tried on made-up sessions with awkward content and tight budgets.
 * Returns each breach in words, so a test can expect `[]`.
 */
export async function checkStrategy(strategy: Strategy, { seed = 1 }: { seed?: number } = {}): Promise<string[]> {
  const countTokens = rememberCounts(await loadTokenizer())
  const breaches = new Set<string>()
  for (const capacity of CAPACITIES) {
    const turns = toTurns(awkwardMessages(seededRandom(seed, capacity)), countTokens)
    const untouched = structuredClone(turns)
    try {
      const quiet = await play(strategy, turns, capacity, countTokens, false, breaches)
      const again = await play(strategy, turns, capacity, countTokens, false, breaches)
      const probed = await play(strategy, turns, capacity, countTokens, true, breaches)
      if (!isDeepStrictEqual(quiet, again)) breaches.add('Two replays of one session gave different contexts.')
      else if (!isDeepStrictEqual(quiet, probed))
        breaches.add('A side question changed later contexts: assemble() must change no state.')
      if (!isDeepStrictEqual(turns, untouched)) breaches.add('It changed a turn, which other strategies share.')
    } catch (error) {
      breaches.add(`It threw: ${messageOf(error)}`)
    }
  }
  return [...breaches]
}

async function play(
  strategy: Strategy,
  turns: readonly Turn[],
  capacity: number,
  countTokens: CountTokens,
  withSideQuestions: boolean,
  breaches: Set<string>,
): Promise<string[]> {
  const extractive = extractiveSummarizer(countTokens)
  let assembling = false
  const memory = strategy.start({
    capacity,
    countTokens,
    summarize(request) {
      if (assembling) breaches.add('It called the summarizer in assemble(); only observe() may.')
      return extractive(request)
    },
  })
  const assemble = async (query: string, budget: number): Promise<Context> => {
    assembling = true
    const context = await memory.assemble(query, budget)
    assembling = false
    if (!context.refused && !strategy.ignoresWindow && countTokens(context.blocks.join('')) > budget) {
      breaches.add('A context passed its budget without being marked as refused.')
    }
    if (!context.refused && context.summary && !context.blocks.includes(context.summary.block)) {
      breaches.add('The summary that a context names is not among its blocks.')
    }
    return context
  }

  const contexts: string[] = []
  for (const turn of turns) {
    if (withSideQuestions) {
      for (const [index, query] of QUERIES.entries())
        Array.from((await assemble(query, Math.floor((capacity * index) / 3))).omissions?.() ?? [])
    }
    contexts.push((await assemble(QUERIES[turn.index % QUERIES.length] ?? '', capacity - 10)).blocks.join(''))
    await memory.observe(turn)
  }
  return contexts
}

function awkwardMessages(random: Random): PlainMessage[] {
  const pieces = [
    'staging',
    'database',
    'port',
    '5433',
    'src/app.ts',
    'Überlauf',
    '倉庫の住所',
    '😀',
    '<|endoftext|>',
    '\n',
    '\r\n',
    '  ',
    '/',
    'Always',
    'failed.',
  ]
  const text = (most: number): string =>
    Array.from({ length: Math.floor(random() ** 3 * most) }, () => pieces[Math.floor(random() * pieces.length)]).join(
      ' ',
    )
  return Array.from({ length: 50 }, (_, index): PlainMessage => {
    const at = random() < 0.8 ? `2026-03-${10 + Math.floor(index / 10 + random() * 1.2)}T09:00:00Z` : undefined
    if (random() < 0.45) return { role: random() < 0.85 ? 'user' : 'system', content: text(150), at }
    const toolCalls =
      random() < 0.5
        ? [{ name: 'bash', args: { command: text(20) }, result: random() < 0.9 ? text(1200) : undefined }]
        : []
    return { role: 'assistant', content: text(100), at, toolCalls }
  })
}
