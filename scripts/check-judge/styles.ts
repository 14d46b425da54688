// One summary of each bundled session, as the shipped recording has it and as a model rewrote it. The rewriter sees no probe.

import { COMPACTION_SYSTEM_PROMPT } from '../../src/core/index.js'
import { readSessions, type Session } from '../../src/index.js'
import { RepliesAwaited } from '../../src/models/answer-folder.js'
import { CallDeferred } from '../../src/models/model.js'
import { openModels } from '../../src/models/open-models.js'
import { Recording } from '../../src/models/recording.js'
import { toModelRequest } from '../../src/models/summary-text.js'
import { bundledDataset } from '../../src/run/load-sessions.js'
import { modelsOptions } from '../../src/run/named-models.js'
import { shippedRecording } from '../../src/run/recorded-summaries.js'
import { SETTINGS } from '../../src/settings/settings.js'
import { compactRolling } from '../../src/strategies/built-in/rolling-summary.js'
import { loadTokenizer } from '../../src/text/tokenizer.js'
import { askedAfter, toTimeline } from '../../src/turns/timeline.js'

const SAME_FACTS = 'Keep every fact, value and rule, and add none. Reply with the new text alone.'
const REWRITES = {
  telegraphic: `Rewrite this summary as telegraphic notes: no articles, no full sentences, symbols and short forms where they are clear. ${SAME_FACTS}`,
  prose: `Rewrite this summary as flowing prose in your own words, with no headings or lists. ${SAME_FACTS}`,
  reordered: `Regroup this summary by topic under headings of your own, with the newest matters first, so that its order is quite different. ${SAME_FACTS}`,
  translated: `Translate this summary into German. Leave identifiers, paths and commands as they are. ${SAME_FACTS}`,
}

const AS_PASSAGES =
  'Reply only with the passages to delete, one on each line, each copied exactly from within one line of the summary. Include every place where such a thing is said, and nothing else.'
const CUTS = {
  'a fifth of the details out': `Go through this summary's distinct details (each fact, value, decision, rule or task) in order, and take out every fifth, whatever its importance. ${AS_PASSAGES}`,
  "the user's rules out": `Take out of this summary every rule, limit, preference and standing instruction that the user gave. ${AS_PASSAGES}`,
}

/** A session takes its last summary at the first of these at which it compacts. */
const WINDOWS = [32_768, 8192]
const countTokens = await loadTokenizer()
const recorded = new Recording(shippedRecording({}) ?? '').replies('claude', 'summarizer')

/** By style, the original first: the sessions, each ending in a compaction that has the summary in that style. */
export async function inEachStyle(rewriter: string): Promise<Map<string, Session[]>> {
  const models = openModels(modelsOptions({}))
  const sides = new Map(['original', ...Object.keys({ ...REWRITES, ...CUTS })].map((style) => [style, [] as Session[]]))
  const unlessWaiting = (error: unknown): undefined => {
    if (!(error instanceof CallDeferred)) throw error
  }
  for await (const { session } of readSessions(bundledDataset())) {
    const { text, endingIn } = await summarized(session)
    sides.get('original')?.push(endingIn(text))
    for (const [style, system] of Object.entries({ ...REWRITES, ...CUTS })) {
      const request = { system, text, maxTokens: 8000, promptTokens: countTokens(system + text), repeat: 1 }
      const reply = await models.ask(rewriter, 'summarizer')(request).catch(unlessWaiting)
      if (reply) sides.get(style)?.push(endingIn(style in CUTS ? without(text, reply.text) : reply.text))
    }
  }
  const waiting = models.finish()
  if (waiting.length > 0) throw new RepliesAwaited(waiting)
  return sides
}

function without(summary: string, passages: string): string {
  const longestFirst = passages
    .split('\n')
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length)
  return longestFirst.reduce((rest, passage) => rest.replaceAll(passage, ''), summary)
}

async function summarized(session: Session): Promise<{ text: string; endingIn(summary: string): Session }> {
  const timeline = toTimeline(session, countTokens)
  const prompt = COMPACTION_SYSTEM_PROMPT
  for (const window of WINDOWS) {
    let text = ''
    const capacity = window - SETTINGS.outputReserve.default - countTokens(session.system ?? '')
    const memory = compactRolling.start({
      ...{ capacity, countTokens, prompt },
      async summarize(request) {
        text = recorded(toModelRequest(request, { prompt, repeat: 1, countTokens })).text
        return text
      },
    })
    for (const turn of timeline.turns) await memory.observe(turn)
    const covered = (await memory.assemble('', capacity)).summary?.coveredTurns
    if (!covered) continue

    const isCovered = (id = ''): boolean => (timeline.byId.get(id)?.turn ?? covered) < covered
    const messages = session.messages.filter(({ id }) => isCovered(id))
    const after = messages.at(-1)?.id ?? ''
    const probes = session.probes
      ?.filter((probe) => probe.evidence.length > 0 && probe.evidence.every(isCovered))
      // An answer may have changed since a probe that was asked earlier.
      .filter((probe) => askedAfter(probe, timeline) >= covered)
      .map((probe) => ({ ...probe, after }))
    return { text, endingIn: (summary) => ({ ...session, messages, probes, compactions: [{ after, summary }] }) }
  }
  throw new Error(`${session.id} never compacts.`)
}
