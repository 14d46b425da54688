import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { probeFacts } from '../src/scoring/probe-facts.js'
import { holds, toLiteral } from '../src/scoring/retention.js'
import { sum } from '../src/support/collections.js'
import { normalise } from '../src/text/normalise.js'
import { loadTokenizer } from '../src/text/tokenizer.js'
import { contentWords } from '../src/text/words.js'
import { toTimeline, wordsOfItem } from '../src/turns/timeline.js'

const KINDS = ['abstention', 'constraint', 'decision', 'fact', 'file', 'next-step', 'tool-result', 'update']
const LONG_REPLY = 700
const isOfSecondSet = ({ probe }) => probe.id.startsWith('set2-')
const countTokens = await loadTokenizer()
const sessions = readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith('.json'))
  .map((name) => {
    const session = JSON.parse(readFileSync(`${import.meta.dirname}/${name}`, 'utf8'))
    const timeline = toTimeline(session, countTokens)
    return { name, session, timeline, tokens: sum(timeline.items.flatMap(wordsOfItem).map(countTokens)) }
  })

function faultsOf({ probe, evidence, turn, literal }, timeline) {
  const says = (items, values) => holds(normalise(items.flatMap(wordsOfItem).join('\n')), toLiteral(values))
  const firstTurn = Math.min(...evidence.map((item) => item.turn))
  const checks = {
    'cites an unknown id': evidence.length !== probe.evidence.length,
    'is asked after an unknown message': probe.after && !timeline.byId.has(probe.after),
    'cites evidence that is later or among the recent turns': evidence.some((item) => item.turn > turn - 2),
    'has an answer that is not in its evidence': !says(evidence, probe.answers.slice(0, 1)),
    'has an answer that could match by chance (give cues), or no cue near it': !literal,
    'gives its answer away': holds(normalise(probe.question), toLiteral(probe.answers)),
    'is an update without an earlier value in the session':
      probe.kind === 'update' &&
      !says(
        timeline.items.filter((item) => item.turn <= firstTurn && !evidence.includes(item)),
        probe.stale ?? [],
      ),
    'is a tool result that a message also states':
      probe.kind === 'tool-result' &&
      literal &&
      timeline.items.some((item) => item.role && item.turn <= turn && holds(normalise(item.text), literal)),
  }
  return Object.keys(checks)
    .filter((fault) => checks[fault])
    .map((fault) => `${probe.id} ${fault}`)
}

describe.each(sessions)('$name', ({ name, session, timeline, tokens }) => {
  const answerable = session.probes.filter((probe) => probe.kind !== 'abstention').map((p) => probeFacts(p, timeline))

  it('is long, with unique ids and at least 30 probes of every kind together', () => {
    expect(name).toBe(`${session.id}.json`)
    expect(tokens).toBeGreaterThan(15_000)
    expect(timeline.byId.size).toBe(timeline.ids.length)
    expect(new Set(session.probes.map((probe) => probe.id)).size).toBeGreaterThanOrEqual(30)
    expect([...new Set(session.probes.map((probe) => probe.kind))].sort()).toEqual(KINDS)
    expect(session.probes.filter((probe) => probe.after).length).toBeGreaterThanOrEqual(5)
  })

  it('has probes that its history bears out', () => {
    expect(answerable.flatMap((facts) => faultsOf(facts, timeline))).toEqual([])
    const abstentions = session.probes.filter((probe) => probe.kind === 'abstention')
    expect(abstentions.flatMap((probe) => [...probe.answers, ...probe.evidence])).toEqual([])
  })

  it('asks about a third of its first questions in other words', () => {
    const first = answerable.filter((facts) => !isOfSecondSet(facts))
    const shared = first.map(({ probe, evidence }) => {
      const said = new Set(contentWords(evidence.map((item) => item.text).join('\n')))
      return `${probe.id}: ${contentWords(probe.question).filter((word) => said.has(word))}`
    })
    const share = first.filter((facts) => facts.reworded).length / first.length
    expect(share, shared.join('; ')).toBeGreaterThanOrEqual(0.28)
    expect(share).toBeLessThanOrEqual(0.42)
  })

  it("asks its second set in other words, long after, and for nothing that the user's messages hold", () => {
    const second = answerable.filter(isOfSecondSet)
    const typed = timeline.items.filter(({ role }) => role === 'user').map(({ content }) => normalise(content))
    const unfit = second.filter(
      ({ reworded, age, literal }) => !reworded || age < 7 || typed.some((text) => holds(text, literal)),
    )
    expect(second.length).toBeGreaterThanOrEqual(7)
    expect(unfit.map(({ probe }) => probe.id)).toEqual([])
  })

  it('has evidence early, midway and late', () => {
    const thirds = answerable.map(({ evidence }) => Math.floor((3 * evidence[0]?.turn) / timeline.turns.length))
    for (const third of [0, 1, 2]) {
      expect(thirds.filter((one) => one === third).length / thirds.length, `third ${third}`).toBeGreaterThan(0.22)
    }
  })
})

it('has about half of its second set in long replies', () => {
  const second = sessions.flatMap(({ session, timeline }) =>
    session.probes.map((probe) => probeFacts(probe, timeline)).filter(isOfSecondSet),
  )
  const inLongReplies = second.filter(
    ({ evidence: [item] }) => item.role === 'assistant' && item.content.length > LONG_REPLY,
  )
  expect(second.length).toBeGreaterThanOrEqual(100)
  expect(inLongReplies.length / second.length).toBeCloseTo(0.5, 1)
})

it('has twelve sessions, half of them above 40,000 tokens and one of 94 turns', () => {
  expect(sessions.length).toBeGreaterThanOrEqual(12)
  expect(sessions.filter(({ tokens }) => tokens > 40_000).length).toBeGreaterThanOrEqual(sessions.length / 2)
  expect(sessions.filter(({ timeline }) => timeline.turns.length === 94)).toHaveLength(1)
})
