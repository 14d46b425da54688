import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { audit } from '../src/api/audit.js'
import { writeAudit } from '../src/reports/audit/write-audit.js'
import { compacted, compactedSession, idle } from './audit-fixture.js'
import { BROWSERS, HOSTILE, overhang, SUITE, useBrowser } from './browsers.js'
import { scratch } from './run-cli.js'
import { assistant, user } from './sessions.js'

const PUSH = 'Never push to the main branch.'
const MOCKS = 'Do not use mocks in tests.'

/** The first summary keeps both rules and the second only one, which the user then has to repeat. */
const twiceCompacted = (id, extra = '') =>
  compactedSession(
    [
      [user(`${PUSH} ${MOCKS}`), assistant('Understood.'), ...idle(8)],
      compacted(`${PUSH} ${MOCKS}`),
      idle(8),
      compacted(`${MOCKS} The branch of the river is wide. ${extra} The end.`),
      user(`I told you: never push to the main branch. ${extra}`),
      assistant('Sorry.'),
    ],
    id,
  )

const auditOf = (...sessions) => audit({ sessions, out: scratch() })
const brokenLinks = (page) =>
  page.$$eval('a[href]', (links) =>
    links.map((link) => link.getAttribute('href')).filter((href) => !document.getElementById(href.slice(1))),
  )

describe.for(BROWSERS)("the audit's page in $name", SUITE, (browser) => {
  const { it, open } = useBrowser(browser)

  it('opens on the worst loss, and follows it across the compactions', async () => {
    const page = await open((await auditOf(twiceCompacted('one'))).dir)
    expect(await page.locator('.tally .fate').allInnerTexts()).toEqual(['✕ 1 lost', '? 0 unclear', '✓ 3 kept'])
    const card = page.locator('#the-worst-losses .card').first()
    const { y, height } = await card.boundingBox()
    expect(y + height).toBeLessThan(800)
    expect(await card.locator('blockquote').innerText()).toBe(PUSH)
    // Marks and words tell the fates apart, with no need of colour.
    expect(await card.locator('.fate').allInnerTexts()).toEqual(['✓ Kept in summary 1', '✕ Dropped by summary 2'])
    expect(await card.locator('dl').innerText()).toMatch(/Afterwards\s+Instruction given again/)

    await card.getByText('Dropped by summary 2').click()
    expect(await page.locator(':target pre').innerText()).toMatch(/river.*The end\.$/)
  })

  it('blames no summary for a detail that was unclear in the one before', async () => {
    const one = await auditOf(twiceCompacted('one'))
    one.sessions[0].details.find(({ lostIn }) => lostIn).fates[0].fate = 'unclear'
    await writeAudit(one, one.dir)
    const page = await open(one.dir)
    expect(await page.locator('#the-worst-losses .fate').allInnerTexts()).toEqual([
      '? Unclear in summary 1',
      '✕ Lost in summary 2',
    ])
  })

  it('links each section, session and detail, and a link survives a reload and more transcripts', async () => {
    const page = await open((await auditOf(twiceCompacted('one'))).dir)
    expect(await brokenLinks(page)).toEqual([])
    await page.locator('.timeline a.lost').click()
    const { hash } = new URL(page.url())
    await page.reload()
    expect(await page.locator(':target blockquote').innerText()).toBe(PUSH)

    const other = compactedSession([user('Always answer in French.'), assistant('Oui.'), compacted('Rain.'), idle(1)])
    const larger = await open((await auditOf(other, twiceCompacted('one'))).dir)
    await larger.goto(larger.url() + hash)
    expect(await larger.locator('article:has(:target) h3').innerText()).toBe('one')
    expect(await larger.locator(':target').isVisible()).toBe(true)
  })

  it('shows hostile text as text, and fits a phone', async () => {
    const page = await open((await auditOf(twiceCompacted(HOSTILE, `${HOSTILE}${'w'.repeat(300)}`))).dir, 360)
    await page.$$eval('details', (folds) => folds.map((fold) => fold.toggleAttribute('open', true)))
    expect(await page.locator('article h3').innerText()).toBe(HOSTILE)
    expect(await page.locator('article pre').last().innerText()).toContain(HOSTILE)
    expect(await overhang(page)).toBe(0)
  })

  it('stays under 10 MB, says what it left out, and keeps its links whole', async () => {
    const one = await auditOf(twiceCompacted('one'))
    const [session] = one.sessions
    const compactions = session.compactions.map((compaction) => ({ ...compaction, summary: '<a> & '.repeat(9000) }))
    const sessions = Array.from({ length: 70 }, (_, index) => ({ ...session, id: `s${index}`, compactions }))
    await writeAudit({ ...one, sessions }, one.dir)
    expect(statSync(join(one.dir, 'report.html')).size).toBeLessThan(10_000_000)
    const page = await open(one.dir)
    expect(await page.locator('#sessions .caption').textContent()).toMatch(/\d+ more sessions, are only in findings/)
    expect(await brokenLinks(page)).toEqual([])
  })
})
