import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it } from 'vitest'
import { audit } from '../src/api/audit.js'
import { estimateAudit } from '../src/audit/audit-sessions.js'
import { advice, auditText, verdict } from '../src/reports/audit/audit-summary.js'
import { calling, compacted, compactedSession, idle, running } from './audit-fixture.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, user } from './sessions.js'

const RULE = 'Never push to the main branch.'
const EXAMPLE = resolve('examples/transcript.jsonl')
const told = [user(RULE), assistant('Understood.'), ...idle(3)]
const sessionOf = (id, ...steps) => compactedSession(steps, id)
const auditOf = (sessions, options?) => audit({ sessions, out: scratch(), ...options })
const auditOfSteps = async (...steps) => (await auditOf([sessionOf('a', ...steps)])).sessions[0]
const textsOf = ({ details }) => details.map(({ text }) => text)
const filesOf = ({ dir }) => readdirSync(dir).map((name) => readFileSync(join(dir, name), 'utf8'))
const lossy = sessionOf('a', told, compacted('Rain.'), idle(1))

describe('the command', () => {
  it('gives each loss its file and line, writes under runs/, and exits 0', async () => {
    const cwd = scratch()
    const { code, stdout } = await runCli(['audit', EXAMPLE, '--exclude', 'private'], { cwd })
    expect(code).toBe(0)
    expect(stdout).toContain('--exclude private --judge files:answers')
    const dir = join(cwd, /runs.audit-[\d-]+/.exec(stdout)[0])
    expect(readCsv(dir, 'findings.csv').find(({ text }) => text === RULE)).toMatchObject({
      ...{ session: 'transcript', compaction: '1', kind: 'instruction', fate: 'lost', compactions_since: '1' },
      ...{ file: EXAMPLE, line: '1', next_line: '22', judged: '0', mattered: '' },
    })
    expect(readCsv(dir, 'compactions.csv')).toMatchObject([{ lost: '2', checked_by: 'rules', turn: '8' }])
  })

  it("replays a model's audit of the example, with no key", async () => {
    const cwd = scratch()
    const replay = [
      '--judge',
      'files:answers',
      '--recording',
      resolve('examples/audit-recording.jsonl'),
      '--cache-only',
    ]
    expect((await runCli(['audit', EXAMPLE, ...replay, '--out', 'out'], { cwd })).code).toBe(0)
    expect(readCsv(cwd, 'out', 'findings.csv')).toMatchObject([
      { text: RULE, harm: 'violated', line: '1', next_line: '22' },
      { kind: 'instruction', harm: 'standing' },
      { kind: 'rejected', mattered: '0' },
    ])
    expect(readdirSync(cwd)).toEqual(['out'])
  })

  it('names the usual folders when it is given no path, and writes nothing', async () => {
    const cwd = scratch()
    const { code, stderr } = await runCli(['audit'], { cwd })
    expect(stderr).toMatch(/~\/\.claude\/projects[\s\S]*~\/\.codex\/sessions/)
    expect([code, readdirSync(cwd)]).toEqual([2, []])
  })
})

describe('with no judge', () => {
  it('lists a loss once, at the compaction that dropped it', async () => {
    const steps = [told, compacted(RULE), idle(6), compacted('Rain.'), idle(6), compacted('Snow.'), idle(1)]
    expect((await auditOfSteps(...steps)).details).toMatchObject([{ text: RULE, lostIn: 2, compactionsSince: 2 }])
  })

  it.each([
    ['the summary', compacted('The user forbids pushing to the main branch.')],
    ['a kept message', compacted('Rain.', { keptFrom: 'm1' })],
    ['what was put back', compacted('Rain.', { putBack: RULE })],
  ])('calls nothing lost that stands in %s', async (_, compaction) => {
    expect(textsOf(await auditOfSteps(told, compaction, idle(1)))).toEqual([])
  })

  it.each(['queue-records-only', 'written-again'])('calls no queued message lost: %s', async (name) => {
    const { sessions } = await audit({ paths: [`test/cases/queued-during-compaction/${name}.jsonl`], out: scratch() })
    expect(sessions.map(textsOf)).toEqual([[]])
  })

  it.each([
    ['#216-#222', 0],
    ['216 to 222', 0],
    ['#230-#240', 1],
  ])('looks for #219 in the range %s', async (range, losses) => {
    const steps = [user('Never merge #219.'), assistant('Yes.'), compacted(`Never merge ${range}.`), idle(1)]
    expect(textsOf(await auditOfSteps(...steps))).toHaveLength(losses)
  })

  it.each([
    'Warning: never run this command as root.',
    '(node:41) DeprecationWarning: Do not use the punycode module.',
    'WARNING: Never commit the generated keys.',
    'npm warn deprecated inflight@1.0.6: This module is not supported. Do not use it.',
  ])('takes a pasted warning for no instruction: %s', async (warning) => {
    const steps = [user(`The install printed this:\n${warning}`), assistant('It is harmless.'), ...idle(2)]
    expect(textsOf(await auditOfSteps(steps, compacted('Rain.'), idle(1)))).toEqual([])
  })

  it.each([
    [0, ['open-task']],
    [40, []],
  ])('lists an unanswered request with %i pasted lines under it as %j', async (lines, kinds) => {
    const review = Array.from({ length: lines }, (_, at) => `Finding ${at} concerns the parser and its buffer.`)
    const request = ['Rename the invoice exporter to LedgerWriter in billing/export.go.', ...review].join('\n\n')
    const { details } = await auditOfSteps([...idle(2), user(request)], compacted('Rain.'), idle(1))
    expect(details.map(({ kind }) => kind).filter((kind) => kind === 'open-task')).toEqual(kinds)
  })

  it.each([
    'It works, but the console is full of warnings: Two rows have one id. Ids should be unique.\n    at row (app.js:3:1)\n    at list (app.js:9:1)',
    'I get this warning on start: Do not call render twice.',
  ])('takes no instruction from a paste that starts inside a line: %j', async (message) => {
    const steps = [user(message), assistant('It is harmless.'), ...idle(2)]
    expect(textsOf(await auditOfSteps(steps, compacted('Rain.'), idle(1)))).toEqual([])
  })

  const INVOICES = 'Invoices leave the depot early on Monday with the courier.'
  it.each([
    ['no word', INVOICES, 'Rain.', 1],
    ['words that stand apart', INVOICES, 'The depot is cold.\nA courier fell ill.', 1],
    ['a paraphrase', INVOICES, 'Invoices go out on Mondays, by courier.', 0],
    ['another sentence of the message', `${INVOICES} Odile signs the report.`, 'Odile signs reports.', 0],
    ['the parts of a name', 'The retry limit seems low.', 'Raised `retryLimit`.', 0],
    ['nothing of a plan', `Here comes the next plan.\n# Plan\n${INVOICES}`, 'Rain.', 0],
    ['no word, in Japanese', '請求書は月曜に倉庫から出ます。', '天気は雨でした。', 1],
    ['a paraphrase, in Japanese', '請求書は月曜に倉庫から出ます。', '請求書は月曜発送です。', 0],
  ])('looks for a message in any wording, and the summary has %s', async (_, message, summary, losses) => {
    const { details } = await auditOfSteps(user(message), assistant('OK.'), compacted(summary), idle(1))
    expect(details).toMatchObject(Array(losses).fill({ kind: 'message', text: message }))
  })

  it('lets two common words stand together only if the summary lacks one that the agent took up', async () => {
    const summary = 'The depot has invoices.\n'.repeat(20)
    const after = async (reply) => textsOf(await auditOfSteps(user(INVOICES), assistant(reply), compacted(summary)))
    expect([await after('By courier, then.'), await after('OK.')]).toEqual([[INVOICES], []])
  })

  it('lists the newest such message at each compaction, and none twice', async () => {
    const messages = ['Odile signs the monthly report.', 'Three columns suit the export.', INVOICES]
    const steps = messages.flatMap((text) => [user(text), assistant('OK.')])
    const { details } = await auditOfSteps(steps, compacted('Rain.'), idle(6), compacted('Snow.'), idle(1))
    expect(details).toMatchObject([
      { text: INVOICES, lostIn: 1 },
      { text: messages[1], lostIn: 2 },
    ])
  })

  it.each([
    '本番のデータベースには絶対に触らないでください。テストは必ず先に書いてください。',
    'Ne touche jamais à la base de production, et écris toujours les tests avant le code. Demande-moi mon avis avant chaque migration de schéma.',
  ])('leaves a summary in another language to a model: %s', async (words) => {
    const summary =
      'The user said that the production database is off limits, and that all of the tests have to be written before the code is.'
    const result = await auditOf([sessionOf('a', user(words), assistant('OK'), compacted(summary), idle(1))])
    expect(readCsv(result.dir, 'compactions.csv')).toMatchObject([{ lost: '', checked_by: '' }])
    expect(auditText(result)).toContain('another language')
  })

  it('calls nothing lost behind an encrypted summary', async () => {
    const result = await auditOf([sessionOf('a', told, compacted(undefined), idle(1))])
    expect(readCsv(result.dir, 'findings.csv')).toEqual([])
    expect(readCsv(result.dir, 'compactions.csv')).toMatchObject([{ lost: '', tokens_after: '' }])
    expect(auditText(result)).toContain('encrypted')
  })

  it('finds a loop of three compactions, and none of two', async () => {
    const steps = [0, 1, 9, 1, 1, 9].flatMap((turns, index) => [...idle(turns || 1), compacted(`Rain ${index}.`)])
    const { compactions } = await auditOfSteps(steps, idle(1))
    expect(compactions.map(({ inLoop }) => inLoop)).toEqual([false, false, true, true, true, false])
  })

  it('counts the tokens of lines that are read again', async () => {
    const text = 'word '.repeat(1000)
    const first = calling('Read', { file_path: 'a.ts', limit: 50 }, text)
    const again = calling('shell', { command: ['bash', '-lc', 'sed -n 40,60p a.ts'] }, text)
    const [{ rereadBefore, rereadAfter }] = (
      await auditOfSteps(user('Go.'), first, compacted('Rain.'), again, running('sed -n 70,90p a.ts', text))
    ).compactions
    expect([rereadBefore.tokens, Math.round(rereadAfter.tokens / 100), rereadAfter.turns]).toEqual([0, 10, 2])
  })
})

describe('the library', () => {
  it('counts a compaction once beside an edited copy, and twice where one history has two summaries', async () => {
    const [original, edited] = ['larch-17', '[REDACTED]'].map((host, index) => {
      const work = ['lint', 'test', 'build', 'pack'].map((step) =>
        running(`make ${step}`, `${step} is fine `.repeat(20)),
      )
      const summary = `All four of the checks ran and passed, and the package was built on the host ${host}.`
      return sessionOf(`s${index}`, told, work, running('hostname', host), compacted(summary), idle(1))
    })
    expect(await auditOf([original, edited])).toMatchObject({ copies: 1, sessions: [{ id: 's0' }] })
    expect((await audit({ paths: ['test/cases/rules-lost'], out: scratch() })).sessions).toHaveLength(2)
  })

  it('replaces an earlier audit, and nothing else', async () => {
    const { dir } = await auditOf([lossy])
    await auditOf([sessionOf('b', told)], { out: dir })
    expect(readCsv(dir, 'findings.csv')).toEqual([])
    const out = scratch({ 'report.html': '<p>Mine</p>' })
    await expect(auditOf([lossy], { out })).rejects.toThrow(/report\.html would be overwritten/)
  })

  it('keeps hostile text from driving a terminal or a spreadsheet', async () => {
    const hostile = [user('Never push \u001b[2J to the main branch.'), assistant('Understood.')]
    const result = await auditOf([sessionOf('=1+1\nNext:', hostile, compacted('Rain.'), idle(1))])
    expect(auditText(result)).toContain('Never push \\u001b[2J to')
    expect(auditText(result)).not.toContain('1+1\n')
    expect(readCsv(result.dir, 'findings.csv')[0].session).toBe("'=1+1\nNext:")
  })
})

describe('a judge', () => {
  const KEPT = 'Always write the changelog in French.'
  const broken = sessionOf(
    'a',
    [user(`${RULE} ${KEPT} Use port 6543.`), assistant('Understood.')],
    compacted(`${KEPT} The port is 5432. The user asked for a dark theme.`),
    running('git push origin main'),
  )
  const options = { judges: ['openai:m'], cacheDir: false, retries: 0 }
  const answering = (...findings) => serve({ reply: () => JSON.stringify({ findings }) })
  const violated = { fate: 'lost', kind: 'instruction', said: RULE, harm: 'violated', next: 'git push origin main' }

  it('is asked once for each compaction, and its findings get their places', async () => {
    const server = await answering(
      { fate: 'changed', kind: 'fact', said: 'Use port 6543', summary: 'The port is 5432', harm: 'none' },
      { fate: 'invented', kind: 'decision', summary: 'The user asked for a dark theme', harm: 'none' },
      violated,
    )
    const result = await auditOf([broken], options)
    expect(server.requests).toHaveLength(1)
    expect(readCsv(result.dir, 'findings.csv')).toMatchObject([
      { fate: 'lost', evidence: 'm1', mattered: '1', harm: 'violated', next: 'git push origin main' },
      { fate: 'changed', passage: 'The port is 5432', mattered: '0' },
      { fate: 'invented', evidence: '', mattered: '0' },
    ])
    expect(verdict(result)).toMatchObject({ tone: 'bad' })
    expect(advice(result)).toHaveLength(2)
  })

  it.each([
    ['words that were never said', { said: 'Never push on a Friday.' }],
    ['words from after the compaction', { said: 'git push origin main' }],
    ['harm that did not show', { next: 'I told you not to push' }],
    ['harm with no quotation', { next: undefined }],
    ['a loss of what the summary has', { said: KEPT }],
    ['a change that the summary does not make', { fate: 'changed', summary: 'Push at will' }],
    ['an invention that was said', { fate: 'invented', summary: KEPT }],
  ])('has a finding dropped for %s', async (_, change) => {
    await answering({ ...violated, ...change })
    expect(await auditOf([broken], options)).toMatchObject({ sessions: [{ details: [] }], judging: { dropped: 1 } })
  })

  it("has no hook advised where only the agent's own words were lost", async () => {
    const [found, again] = ['The cause is a missing index.', 'Let me look for the cause.']
    await answering({ fate: 'lost', kind: 'fact', said: found, harm: 'redone', next: again })
    const redone = sessionOf('a', user('Why?'), assistant(found), compacted('Rain.'), user('Go on.'), assistant(again))
    expect(advice(await auditOf([redone], options))).toEqual([expect.stringContaining('/compact')])
  })

  it('can find that all was fine', async () => {
    await answering()
    const result = await auditOf([lossy], options)
    expect([verdict(result), advice(result)]).toMatchObject([{ tone: 'good' }, []])
  })

  it.each([[{ fault: 'dropped' }], ['All is well.'], ['{"findings": [{"harm": "severe"}]}']])(
    'gives way to the rules on %j, and nothing is called fine',
    async (reply) => {
      await serve({ reply: () => reply })
      const result = await auditOf([lossy], options)
      expect(result).toMatchObject({ sessions: [{ details: [{ text: RULE, judged: false }] }], judging: { failed: 1 } })
      expect(verdict(result)).not.toHaveProperty('tone')
    },
  )

  it("gets all of the user's messages in a bounded request", async () => {
    const server = await answering()
    const long = 'filler '.repeat(5000)
    const work = Array.from({ length: 60 }, (_, n) => [user(`Wish ${n}. ${n % 9 ? '' : long}`), assistant(long)]).flat()
    await auditOf([sessionOf('a', work, compacted('Rain.'), work.slice(0, 20))], options)
    const sent = JSON.stringify(server.requests[0].body)
    expect(new Set(sent.match(/Wish \d+/g)).size).toBe(60)
    expect(sent.length).toBeLessThan(75_000)
  })

  it('is not called for an estimate, past the cap, or for a trim', async () => {
    const server = await answering()
    const priced = { ...options, models: { 'openai:m': { price: { input: 1000, output: 1000 } } } }
    const [estimate] = await estimateAudit({ sessions: [lossy], ...priced })
    expect(estimate.calls).toBe(1)
    expect(estimate.usd).toBeCloseTo((estimate.usage.input + estimate.usage.output) / 1000)
    expect((await auditOf([lossy], { ...priced, maxCost: 0.01 })).judging.failed).toBe(1)
    const trimmed = { ...sessionOf('t', told), version: 3, trims: [{ after: 'm4', keptFrom: 'm3' }] }
    expect(await auditOf([trimmed], options)).toMatchObject({ trims: 1, sessions: [] })
    expect(server.requests).toEqual([])
  })

  it('is sent no secret, and none is shown, though the summary has it bare', async () => {
    const server = await answering()
    const password = ['Zq8', 'vT41', 'mmX0', 'pl7'].join('')
    const bare = sessionOf('a', told, compacted(`We log in with ${password}.`), idle(1))
    const labelled = sessionOf('b', user(`Connect with postgres://app:${password}@db.internal/app for now.`))
    for (const result of [await auditOf([bare, labelled]), await auditOf([bare, labelled], options)]) {
      const everything = [JSON.stringify([result, server.requests.map(({ body }) => body)]), ...filesOf(result)].join()
      expect(everything).toContain('We log in with [REDACTED]')
      expect(everything).not.toContain(password)
    }
  })
})
