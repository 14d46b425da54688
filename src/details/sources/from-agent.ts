import type { TurnMessage } from '../../turns/turn.js'
import type { Found, Reading } from '../detail.js'
import { AGENT } from '../wording/agent-cues.js'
import { type Passage, type Sentence, textOf } from '../wording/passages.js'
import { HOUSEKEEPING, LEANS_BACK, SPECIFIC, wordCount } from '../wording/substance.js'

/** The share of its weight that a passage keeps for each one that stands before it, and for each that outweighs it. */
export interface Decay {
  perPlace: number
  perRank: number
}

/** The first cue that a sentence has gives its kind. */
const CUES: readonly (Reading & { cue: RegExp })[] = [
  { cue: AGENT.milestone, kind: 'done', weight: 0.6 },
  { cue: AGENT.unfinished, kind: 'open-task', weight: 0.58 },
  { cue: AGENT.cause, kind: 'fact', weight: 0.58 },
  { cue: AGENT.deadEnd, kind: 'rejected', weight: 0.58 },
  { cue: AGENT.finished, kind: 'done', weight: 0.44 },
  { cue: AGENT.choice, kind: 'decision', weight: 0.44 },
  { cue: AGENT.reason, kind: 'fact', weight: 0.36 },
  { cue: AGENT.contrast, kind: 'fact', weight: 0.3 },
]
const PLAIN: Reading = { kind: 'fact', weight: 0.24 }
const REPORTED: Reading = { kind: 'done', weight: 0.36 }
/** What the agent set out to do. Its report usually says it better, but an interrupted reply has none. */
const INTENDED: Reading = { kind: 'decision', weight: 0.24 }
const FEWEST_WORDS = 3
const WORDS_OF_AN_INTENTION = 6
/** A passage with no cue needs a name, a figure or several words to weigh this much. */
const LEAST_WEIGHT = 0.175
/** What the agent says between tool calls is its state of mind. The end of its reply says what came of it. */
const MID_WORK_SHARE = 0.6
/** Until then, it is all that there is. */
const AT_WORK_SHARE = 0.8
/** A reply opens with its gist, and no long one may crowd out the rest. */
const IN_A_REPLY: Decay = { perPlace: 0.9, perRank: 0.97 }
const OPENING_SHARE = 1.05
const NEXT_STEP_WEIGHT = 0.3

/** The details in one of the agent's messages. */
export function fromAgent(passages: readonly Passage[], item: TurnMessage, endsReply: boolean): Found[] {
  const found = fromPassages(passages, item, IN_A_REPLY)
  if (endsReply) return found
  return found.map((one) => ({
    ...one,
    weight: one.weight * MID_WORK_SHARE,
    whileOpen: { kind: one.kind, weight: one.weight * AT_WORK_SHARE },
  }))
}

/** What the agent says that it is about to do, which is an open task if the history ends here. */
export function nextStep(passages: readonly Passage[], item: TurnMessage): Found | undefined {
  const passage = passages.findLast(({ sentences }) => sentences.some(isNarration))
  if (!passage) return undefined
  const text = textOf({ lead: '', sentences: passage.sentences.slice(passage.sentences.findIndex(isNarration)) })
  if (wordCount(text) <= FEWEST_WORDS) return undefined
  return {
    kind: 'open-task',
    text,
    point: text,
    item,
    weight: AGENT.looking.test(text) ? NEXT_STEP_WEIGHT / 2 : NEXT_STEP_WEIGHT,
  }
}

/** A detail for each passage that says enough, best first. */
export function fromPassages(passages: readonly Passage[], item: Found['item'], decay: Decay): Found[] {
  return passages
    .flatMap((passage, place) => {
      const found = fromPassage(passage, item)
      const weight = (found?.weight ?? 0) * (place === 0 ? OPENING_SHARE : 1)
      return found && weight >= LEAST_WEIGHT ? { ...found, weight: weight * decay.perPlace ** place } : []
    })
    .sort((a, b) => b.weight - a.weight)
    .map((found, rank) => ({ ...found, weight: found.weight * decay.perRank ** rank }))
}

function fromPassage({ lead, sentences: all }: Passage, item: Found['item']): Found | undefined {
  const sentences = all.filter(statesSomething)
  while (sentences.length > 1 && introducesNothing(sentences.at(-1)?.text ?? '')) sentences.pop()
  const text = textOf({ lead, sentences })
  const isReport = AGENT.report.test(text)
  const isProposal = AGENT.proposal.test(lead) || AGENT.proposal.test(sentences[0]?.text ?? '')

  let best: (Reading & { point: string }) | undefined
  let introduction = lead
  for (const [place, sentence] of sentences.entries()) {
    if (sentence.isQuoted) continue
    const goesOn = sentences[place + 1]?.isQuoted || sentence.text.endsWith(':')
    const point = textOf({ lead: '', sentences: sentences.slice(place, place + (goesOn ? 2 : 1)) })
    const words = wordCount(point)
    const isAdrift = place === 0 && LEANS_BACK.test(point)
    const isSlight = words < (AGENT.milestone.test(point) ? 2 : FEWEST_WORDS)
    const cued = readCue(sentence.text, introduction, isReport)
    const { kind, weight: most } = cued.kind === 'done' && isProposal ? PLAIN : cued
    const weight = most * substanceOf({ ...sentence, text: point }, words) * (isAdrift ? 0.8 : 1)
    if (!isSlight && weight > (best?.weight ?? 0)) best = { kind, weight, point }
    introduction = words <= FEWEST_WORDS ? sentence.text : ''
  }
  if (!best) return undefined
  // An option is no decision until the user picks it.
  if (AGENT.option.test(lead) || sentences.some((one) => AGENT.option.test(one.text)))
    return { ...best, kind: 'fact', text, item, weight: Math.min(best.weight, PLAIN.weight) }
  const revision = AGENT.retraction.test(text) ? ({ words: text, by: 'change' } as const) : undefined
  const isPassing = best.kind !== 'done' && HOUSEKEEPING.test(text)
  return { ...best, text, item, weight: best.weight * (isPassing ? 0.75 : 1), revision }
}

/** What it leads up to is a code block that was left out, or the next passage, and it says little by itself. */
function introducesNothing(last: string): boolean {
  return last.endsWith(':') && wordCount(last) < WORDS_OF_AN_INTENTION
}

function isNarration({ text }: Sentence): boolean {
  return AGENT.narration.test(text)
}

function statesSomething(sentence: Sentence): boolean {
  const { text, isQuoted } = sentence
  if (isQuoted) return true
  if (/[?？]$/.test(text) || AGENT.filler.test(text)) return false
  if (!isNarration(sentence) || AGENT.choice.test(text) || AGENT.reason.test(text)) return true
  return !AGENT.looking.test(text) && wordCount(text) >= WORDS_OF_AN_INTENTION
}

/** A sentence also takes the cue of its introduction, as under the heading "Root cause". */
function readCue(text: string, introduction: string, isReport: boolean): Reading {
  const label = introduction && `${introduction.replace(/:$/, '')}:`
  const reading = CUES.find(({ cue }) => cue.test(text) || (cue !== AGENT.milestone && cue.test(label))) ?? PLAIN
  if (AGENT.narration.test(text) && reading.weight <= PLAIN.weight) return INTENDED
  if (!isReport) return reading
  return reading.weight < REPORTED.weight
    ? REPORTED
    : reading.kind === 'decision'
      ? { ...reading, kind: 'done' }
      : reading
}

/** From 0 to 1: how much a sentence says, and how firmly. */
function substanceOf({ text, isBold }: Sentence, words: number): number {
  const said = 0.5 + 0.03 * Math.min(words, 10) + (SPECIFIC.test(text) ? 0.14 : 0) + (isBold ? 0.06 : 0)
  return (
    said *
    (AGENT.guess.test(text) ? 0.85 : 1) *
    (text.endsWith(':') ? 0.7 : 1) *
    (AGENT.narration.test(text) ? 0.85 : 1)
  )
}
