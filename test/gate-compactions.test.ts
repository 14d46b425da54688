// The gate on sessions with no probes of their own, as a user's transcripts are, and by the rules alone.
import { describe, expect, it } from 'vitest'
import { comparisonText, gate, loadRun } from '../src/index.js'
import { project, SCRIPTED, serveSummaries } from './gate-fixture.js'
import { assistant, smallTalk, user } from './sessions.js'

const THINGS = 'invoice ledger parcel voucher tariff refund courier pallet customs warehouse receipt shipment'.split(
  ' ',
)
const PLACES = 'harbour orchard quarry meadow'.split(' ')

/** In each stretch the user gives a rule, and the agent makes a change and finds a cause. It compacts twice. */
function workSession(place) {
  const messages = THINGS.flatMap((thing, index) => [
    index % 3 === 0 ? user(`Never delete the ${thing} records of the ${place} tenant.`) : user(`Go on with ${place}.`),
    assistant(
      `The root cause is that ${place}${index}Loader skips ${THINGS.at(index - 5)} rows older than ${31 + index} days.`,
    ),
    ...smallTalk(4, `${place} weather`).map((one) => ({
      ...one,
      content: `${one.content} Near the ${place} ${thing}.`,
    })),
  ])
  return { id: place, messages }
}

const linesOf = (text, pattern) => [...new Set(text.match(pattern))]
const rules = (text) => linesOf(text, /Never delet\w+ the \w+ records? of the \w+ tenants?\./g)
const causes = (text) =>
  linesOf(text, /\w+Loader (?:skip\w*|is skipping) \w+ rows? older than \d+ days/g).map(
    (cause) => `The root cause is that ${cause}.`,
  )
const faithful = (text) => [...rules(text), ...causes(text)]

const SUMMARIZERS = {
  faithful,
  identifiers: (text) => [linesOf(text, /\w+Loader/g).join(', ')],
  'no user': causes,
  reworded: (text) => [
    ...rules(text).map((rule) => `The user insists: ${rule}`),
    ...causes(text).map((cause) => cause.replace('The root cause is that', 'It turned out, as the root cause, that')),
  ],
  'reordered and inflected': (text) =>
    faithful(text)
      .map((line) => line.replace('skips', 'is skipping').replace('rows', 'row').replace('tenant.', 'tenants.'))
      .reverse(),
}

const summarize = ({ system, text }) => SUMMARIZERS[/Be ([\w ]+)\./.exec(system + text)[1]](text).join('\n')

function gateOn(style, more = {}) {
  const { at } = project()
  return gate({
    ...{ sessions: PLACES.map(workSession), windows: [1700], outputReserve: 50, summarizer: SCRIPTED, jobs: 1 },
    ...{ judges: ['none'], margin: 0.1 },
    ...{ prompt: `Be ${style}.`, against: 'Be faithful.', out: at('out'), cacheDir: at('cache'), ...more },
  })
}

describe('a prompt, in one repeat', () => {
  it.each([
    ['identifiers', 'regression'],
    ['reordered and inflected', 'pass'],
  ])('that is %s: %s', async (style, verdict) => {
    await serveSummaries(summarize)
    const result = await gateOn(style)
    expect([result.verdict, result.basis, result.after.repeats], comparisonText(result)).toEqual([verdict, 'fate', 1])
  })

  it("that drops the user's words fails, shows them, and names the session that is too short", async () => {
    await serveSummaries(summarize)
    const sessions = [...PLACES.map(workSession), { id: 'brief', messages: smallTalk(2) }]
    const result = await gateOn('no user', { sessions })
    const [{ lost, notJudged }] = result.arms
    expect([result.verdict, result.after.repeats]).toEqual(['regression', 1])
    expect([lost[0].kind, lost.every(({ fromUser }) => fromUser)]).toEqual(['instruction', true])
    expect(comparisonText(result).match(/- Never delete the/g)).toHaveLength(3)
    expect(notJudged.tooShort.sessions).toEqual(['brief'])
    const { rows } = await loadRun(result.after.dir)
    expect(rows.some(({ compacted, summariesSince }) => compacted && summariesSince === 2)).toBe(true)
  })
})

describe('a prompt with a slot for the history', () => {
  const slotted = {
    prompt: 'Be no user.\n<history>{history}</history>',
    against: 'Be faithful.\n<history>{history}</history>',
  }

  it('is filled, and is told the size of a summary', async () => {
    const server = await serveSummaries(summarize)
    await gateOn('', { ...slotted, summaryTokens: 300, limit: 1 })
    expect(server.requests.length).toBeGreaterThan(1)
    for (const { system, text } of server.requests) {
      expect(system).toBeFalsy()
      expect(text).toMatch(/<history>.*user: .*<\/history>\n\(Keep the summary under 300 tokens\.\)$/s)
    }
  })

  it('is gated in a function of messages that fills it', async () => {
    await serveSummaries(summarize)
    async function compacting(messages, { budget, countTokens, prompt, summarize: ask }) {
      if (countTokens(messages) < budget * 0.9) return messages
      const history = messages
        .slice(0, -3)
        .map(({ content }) => content)
        .join('\n')
      const summary = await ask([{ role: 'user', content: prompt.replace('{history}', history) }])
      return [{ role: 'user', content: summary }, ...messages.slice(-3)]
    }
    expect((await gateOn('', { ...slotted, strategies: [compacting] })).verdict).toBe('regression')
  })
})

describe('what the gate pays for', () => {
  it('adds repeats while the verdict is open, and keeps to a number that is given', async () => {
    let calls = 0
    // Every third summary fails, whatever the prompt.
    await serveSummaries((request) => (calls++ % 3 === 0 ? 'They worked.' : summarize(request)))
    const { verdict, before, after } = await gateOn('reworded', { concurrency: 1, limit: 2 })
    expect([verdict, before.repeats, after.repeats]).toEqual(['inconclusive', 4, 4])
    expect((await gateOn('identifiers', { repeats: 2, limit: 1 })).after.repeats).toBe(2)
  })

  it('puts to the reader only the questions whose evidence was compacted', async () => {
    const server = await serveSummaries((request) =>
      request.system.startsWith('Answer') ? 'No idea' : summarize(request),
    )
    const sessions = PLACES.slice(0, 2).map((place) => {
      const messages = [
        user('The gate code is KX71.', { id: 'old' }),
        ...workSession(place).messages,
        user('The door code is KX72.', { id: 'new' }),
        assistant('Noted.'),
      ]
      const probes = [
        { question: 'Which gate code?', answers: ['KX71'], evidence: ['old'] },
        { question: 'Which door code?', answers: ['KX72'], evidence: ['new'] },
      ]
      return { id: place, messages, probes }
    })
    const { arms } = await gateOn('reworded', { sessions, reader: SCRIPTED, repeats: 1 })
    const asked = server.requests.flatMap(({ text }) => /Question: (Which \w+ code)/.exec(text)?.[1] ?? [])
    expect(asked).toEqual(Array(4).fill('Which gate code'))
    expect(arms[0].notJudged.notCompacted).toBe(2)
  })
})
