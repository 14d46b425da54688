import type { Claim, FateFinding } from '../details/fate/fate.js'
import { fateFinder } from '../details/fate/fate-finder.js'
import { NEEDED, type Probe } from '../sessions/session.js'
import { memoizeFor, smallest } from '../support/collections.js'
import { Corpus } from '../text/corpus.js'
import { normalise } from '../text/normalise.js'
import { sharesContentWord } from '../text/words.js'
import { askedAfter, type Timeline, wordsOfItem } from '../turns/timeline.js'
import { type Item, isToolCall, renderArgs, type TurnMessage, type TurnToolCall } from '../turns/turn.js'
import { type Literal, literalOf } from './retention.js'

export type FateIn = (blocks: readonly string[], options?: { fateOnly?: boolean }) => FateFinding

/** All about a probe that is the same for every strategy. */
export interface ProbeFacts {
  probe: Probe
  /** The turn after which it is asked. */
  turn: number
  query: string
  evidence: (TurnMessage | TurnToolCall)[]
  /** Turns since its oldest evidence. */
  age?: number
  /** What `retained` looks for; absent where that metric does not apply. */
  literal?: Literal
  /** The question shares no content word with the evidence. */
  reworded?: boolean
  /** What `fate` looks for, and the search for it. Both are there for every probe with evidence. */
  claim?: Claim
  fateIn?: FateIn
}

const finderOf = memoizeFor((corpus: Corpus, { turns }: Timeline) =>
  fateFinder(
    turns.flatMap(({ messages }) => messages.map(({ content }) => content)),
    corpus,
  ),
)

export function probeFacts(probe: Probe, timeline: Timeline, corpus = new Corpus()): ProbeFacts {
  const turn = askedAfter(probe, timeline)
  const query = probe.question ?? timeline.queries[turn + 1] ?? ''
  const evidence = probe.evidence.flatMap((id) => timeline.byId.get(id) ?? [])
  const { statement, question, answers, cues, stale } = probe
  const isAbstention = statement === undefined && answers.length === 0
  if (evidence.length === 0 || isAbstention) return { probe, turn, query, evidence: [] }

  const texts = evidence.map((item) => wordsOfItem(item).join('\n'))
  const claim = statement === undefined ? { question, answers, cues, stale, evidence: texts } : { statement }
  const facts: ProbeFacts = {
    ...{ probe, turn, query, evidence, claim },
    age: turn - smallest(evidence.map((item) => item.turn)),
    fateIn: (blocks, options) => finderOf(corpus, timeline)(claim, blocks, options),
  }
  if (statement !== undefined) return facts

  const elsewhere = (spelling: string): string[] =>
    timeline.items
      .filter((item) => item.turn <= turn && !evidence.includes(item))
      .map(({ text }) => text)
      .filter((text) => corpus.pieceOf(text).normalised.includes(spelling))
  const said = evidence.flatMap(wordsOfItem).join('\n')
  const tools = evidence.filter(isToolCall).map(({ tool }) => tool)
  return {
    ...facts,
    literal: literalOf(probe, corpus.pieceOf(said).normalised, elsewhere),
    reworded: probe.kind === NEEDED ? undefined : !sharesContentWord(query, [...tools, said].join('\n')),
  }
}

/** The agent's first reply or call after a `needed` probe that holds the value. A tool's result is no use of it. */
export function laterUse({ probe, turn }: ProbeFacts, { items }: Timeline, corpus: Corpus): Item | undefined {
  if (probe.kind !== NEEDED) return undefined
  const values = probe.answers.map(normalise)
  return items.find((item) => {
    if (item.turn <= turn) return false
    const said = isToolCall(item) ? renderArgs(item.args) : item.role === 'assistant' && item.content
    return said && values.some((value) => corpus.pieceOf(said).normalised.includes(value))
  })
}
