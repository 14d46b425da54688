import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it } from 'vitest'
import { audit } from '../src/api/audit.js'
import { auditText } from '../src/reports/audit/audit-text.js'
import { compacted, compactedSession, idle } from './audit-fixture.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, user } from './sessions.js'

const RULE = 'Never push to the main branch.'
const told = [user(RULE), assistant('Understood.'), ...idle(3)]
const sessionOf = (id, ...steps) => compactedSession(steps, id)
const auditOf = (sessions, options) => audit({ sessions, out: scratch(), ...options })
const filesOf = ({ dir }) => readdirSync(dir).map((name) => readFileSync(join(dir, name), 'utf8'))

describe('the command', () => {
  it('prints the losses, writes its files under runs/, and exits 0', async () => {
    const cwd = scratch()
    const { code, stdout } = await runCli(['audit', resolve('test/cases/rules-lost')], { cwd })
    expect(code).toBe(0)
    expect(stdout).toMatch(/^2 compactions in 2 sessions lost 3 of \d+ details/)
    expect(stdout).toMatch(/Instruction +6 +0 +3 +50%\n/)
    expect(stdout).toContain('2 sessions share history')
    expect(stdout).toMatch(/"Do not use mocks in tests\."\s+bad, compaction 1; from the user, turn 1, Mon 4 May 2026/)

    const dir = join(cwd, /runs.audit-[\d-]+/.exec(stdout)[0])
    const findings = readCsv(dir, 'findings.csv')
    expect(Object.keys(findings[0]).join()).toMatch(/^session,compaction,kind,fate,compactions_since,evidence,text,/)
    const lost = { session: 'bad', compaction: '1', kind: 'instruction', fate: 'lost', compactions_since: '1' }
    expect(findings.filter(({ fate }) => fate === 'lost')).toMatchObject([lost, lost, lost])
    const compactions = readCsv(dir, 'compactions.csv')
    expect(Object.keys(compactions[0]).join()).toMatch(
      /^session,compaction,tokens_before,tokens_after,details,lost,reread_tokens,reread_tokens_before,/,
    )
    expect(compactions.map(({ lost }) => lost)).toEqual(['3', '0'])
  })

  it('names the usual folders when it is given no path, and writes nothing', async () => {
    const cwd = scratch()
    const { code, stderr } = await runCli(['audit'], { cwd })
    expect(stderr).toMatch(/~\/\.claude\/projects[\s\S]*~\/\.codex\/sessions/)
    expect([code, readdirSync(cwd)]).toEqual([2, []])
  })
})

describe('what it cannot see', () => {
  it('says that there is no compaction', async () => {
    const result = await auditOf([sessionOf('a', told)])
    expect(auditText(result)).toBe('No compaction in 1 session, so nothing was lost to one.')
    expect(readCsv(result.dir, 'findings.csv')).toEqual([])
  })

  it('calls nothing lost behind an encrypted summary', async () => {
    const result = await auditOf([sessionOf('a', told, compacted(undefined), idle(1))])
    expect(auditText(result)).toMatch(/encrypted/)
    expect(readCsv(result.dir, 'findings.csv')).toEqual([])
    expect(readCsv(result.dir, 'compactions.csv')).toMatchObject([{ details: '', lost: '', tokens_after: '' }])
  })

  it('says that more was put back than the transcript shows', async () => {
    const result = await auditOf([sessionOf('a', told, compacted('Rain.', { unseenTokens: 9000 }), idle(1))])
    expect(auditText(result)).toMatch(/9k tokens that the transcript does not show/)
  })
})

describe('the library', () => {
  const lossy = sessionOf('a', told, compacted('Rain.'), idle(1))

  it('ignores probes', async () => {
    const probes = [{ id: 'p', kind: 'fact', question: 'Which branch?', answers: ['main'], evidence: ['m1'] }]
    expect(filesOf(await auditOf([{ ...lossy, probes }]))).toEqual(filesOf(await auditOf([lossy])))
  })

  it('puts an event in the headline, and gives it no fate', async () => {
    const result = await audit({ paths: ['test/cases/done-as-pending'], out: scratch() })
    expect(auditText(result)).toMatch(/^.*Also found: 1 step done again\./)
    expect(readCsv(result.dir, 'findings.csv')).toContainEqual(
      expect.objectContaining({ kind: 'redone', fate: '', evidence: 't25', repeats: 't3' }),
    )
  })

  it('replaces an earlier audit, and nothing else', async () => {
    const { dir } = await auditOf([lossy])
    await auditOf([sessionOf('b', told)], { out: dir })
    expect(readCsv(dir, 'findings.csv')).toEqual([])
    const out = scratch({ 'report.html': '<p>Mine</p>' })
    await expect(auditOf([lossy], { out })).rejects.toThrow(/report\.html would be overwritten/)
  })

  it('refuses a limit of no details', async () => {
    await expect(auditOf([lossy], { details: 0 })).rejects.toThrow(/^--details is 0/)
  })

  it('shows no secret, though the summary has it bare', async () => {
    const password = ['Zq8', 'vT41', 'mmX0', 'pl7'].join('')
    const steps = [user(`Connect with postgres://app:${password}@db.internal/app for now.`), told]
    const result = await auditOf([sessionOf('a', ...steps, compacted(`We log in with ${password}.`), idle(1))])
    const everything = [JSON.stringify(result), auditText(result), ...filesOf(result)].join()
    expect(everything).toContain('We log in with [REDACTED]')
    expect(everything).not.toContain(password)
  })

  it('keeps hostile text from driving a terminal or a spreadsheet', async () => {
    const hostile = [user('Never push \u001b[2J to the main branch.'), assistant('Understood.')]
    const result = await auditOf([sessionOf('=1+1\nNext:', hostile, compacted('Rain.'), idle(1))])
    const text = auditText(result)
    expect(text).toContain('Never push \\u001b[2J to')
    expect(text).toContain('=1+1 Next:, compaction 1')
    expect(readCsv(result.dir, 'findings.csv')[0].session).toBe("'=1+1\nNext:")
  })
})

describe('a judge', () => {
  const rules = user(
    'Never push to the main branch. Always ask me before deleting old invoices from the billing archive.',
  )
  const halfKept = sessionOf('a', rules, assistant('Yes.'), compacted('Invoices are in the billing archive.'), idle(1))
  const judged = () => auditOf([halfKept], { judges: ['openai:m'], cacheDir: false, retries: 0 })
  const fatesOf = ({ dir }) => readCsv(dir, 'findings.csv').map(({ fate, judged }) => `${fate} ${judged}`.trim())

  it('is asked only about what is unclear', async () => {
    const server = await serve({ reply: () => '{"fate": "lost"}' })
    expect(fatesOf(await auditOf([halfKept])).sort()).toEqual(['lost', 'unclear'])
    const result = await judged()
    expect(fatesOf(result).sort()).toEqual(['lost', 'lost 1'])
    expect(server.requests).toHaveLength(1)
    expect(auditText(result)).toContain('openai:m settled 1 of 1 unclear detail.')
  })

  it('leaves a detail unclear when its call fails, and says so', async () => {
    await serve({ reply: () => ({ fault: 'dropped' }) })
    const result = await judged()
    expect(fatesOf(result).sort()).toEqual(['lost', 'unclear'])
    expect(auditText(result)).toMatch(/settled 0 of 1 unclear detail\. 1 call gave no reply/)
  })
})
